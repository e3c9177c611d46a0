"""Shrinks an archive to what was trained, as the bundled models are."""

import shutil
from pathlib import Path

import torch
from allennlp.models.archival import get_weights_path

from erica_plugins.archives.encoder_digest import STORED_FOLDER, EncoderDigest, encoder_name
from erica_plugins.archives.packing import pack, unpacked
from erica_plugins.archives.weights import read_weights, write_weights
from erica_plugins.files import StrPath


def slim_archive(archive: StrPath, output: StrPath) -> None:
    """The result loads its encoder from `model.encoder.model_name`, and checks it by a digest."""
    with unpacked(archive) as folder:
        weights = get_weights_path(folder)
        write_weights({name: _halved(t) for name, t in read_weights(weights).items()}, weights)
        if digest := EncoderDigest.of_archive(folder):
            digest.write(folder)
        elif name := encoder_name(folder):
            EncoderDigest.of_source(name).write(folder)
        shutil.rmtree(Path(folder, STORED_FOLDER), ignore_errors=True)
        pack(folder, output)


def _halved(tensor: torch.Tensor) -> torch.Tensor:
    """A scalar, such as the threshold, stays exact."""
    return tensor.half() if tensor.is_floating_point() and tensor.dim() else tensor
