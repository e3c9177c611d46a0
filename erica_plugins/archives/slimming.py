"""Shrinks an archive to what was trained, as the bundled models are."""

import shutil
from pathlib import Path

import torch
from allennlp.models.archival import extracted_archive, get_weights_path

from erica_plugins.archives import packing
from erica_plugins.encoding.encoder import STORED_FOLDER
from erica_plugins.files import StrPath


def slim_archive(archive: StrPath, output: StrPath) -> None:
    """The result loads its encoder from `model.encoder.model_name`."""
    with extracted_archive(packing.locate(archive)) as folder:
        packing.check(folder, archive)
        weights = get_weights_path(folder)
        state = torch.load(weights, map_location="cpu", weights_only=True)
        torch.save({name: _halved(tensor) for name, tensor in state.items()}, weights)
        shutil.rmtree(Path(folder, STORED_FOLDER), ignore_errors=True)
        packing.pack(folder, output)


def _halved(tensor: torch.Tensor) -> torch.Tensor:
    """A scalar, such as the threshold, stays exact."""
    return tensor.half() if tensor.is_floating_point() and tensor.dim() else tensor
