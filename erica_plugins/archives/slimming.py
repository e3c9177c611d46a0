"""Shrinks an archive to what was trained, as the bundled models are."""

import shutil

import torch
from allennlp.models.archival import get_weights_path

from erica_plugins.archives.encoder_digest import STORED_FOLDER, EncoderDigest, encoder_homes
from erica_plugins.archives.packing import pack, unpacked
from erica_plugins.archives.weights import read_weights, write_weights
from erica_plugins.encoding.thinning import with_adapters_folded
from erica_plugins.errors import InputError
from erica_plugins.files import StrPath

_LEAST_ROUNDED = 10_000


def slim_archive(archive: StrPath, output: StrPath, levels: int | None = None) -> None:
    """The result loads its encoder from `model.encoder.model_name`, and checks it by a digest.

    With `levels`, a large matrix is rounded to at least that many steps in its standard deviation,
    so that it packs smaller.
    """
    if levels is not None and levels < 1:
        raise InputError(f"levels: expected 1 or more, got {levels}")
    with unpacked(archive) as folder:
        weights = get_weights_path(folder)
        state = with_adapters_folded(read_weights(weights)).items()
        write_weights({name: _halved(_rounded(t, levels)) for name, t in state}, weights)
        for home, name in encoder_homes(folder).items():
            if digest := EncoderDigest.of_archive(home):
                digest.write(home)
            elif name:
                EncoderDigest.of_source(name).write(home)
            shutil.rmtree(home / STORED_FOLDER, ignore_errors=True)
        pack(folder, output)


def _rounded(tensor: torch.Tensor, levels: int | None) -> torch.Tensor:
    """The step is a power of two, so that the low bits are zeros."""
    if not (levels and tensor.is_floating_point() and tensor.numel() >= _LEAST_ROUNDED):
        return tensor
    step = (tensor.float().std() / levels).log2().floor().exp2()
    return (tensor.float() / step).round() * step if step > 0 else tensor


def _halved(tensor: torch.Tensor) -> torch.Tensor:
    """A scalar, such as the threshold, stays exact."""
    return tensor.half() if tensor.is_floating_point() and tensor.dim() else tensor
