"""Interpolates the weights of archives that share a vocabulary and a starting point."""

import filecmp
import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.models.archival import extracted_archive, get_weights_path

from erica_plugins.archives import packing
from erica_plugins.encoding.encoder import STORED_FOLDER
from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath

State = dict[str, torch.Tensor]


def average_archives(
    paths: Sequence[StrPath], output: StrPath, weights: Sequence[float] | None = None
) -> None:
    """`weights` are scaled to sum to 1. The config is that of the first archive."""
    shares = _shares([1.0] * len(paths) if weights is None else weights, len(paths))
    with extracted_archive(packing.locate(paths[0])) as base:
        first = _state(base, paths[0])
        total = {n: t.float() * shares[0] for n, t in first.items() if t.is_floating_point()}
        for path, share in zip(paths[1:], shares[1:], strict=True):
            with extracted_archive(packing.locate(path)) as folder:
                state = _state(folder, path)
                with located(f"{path} cannot be averaged with {paths[0]}"):
                    _check_vocabularies(base, folder)
                    _check_tensors(first, state)
                    _check_encoders(base, folder)
            for name, tensor in total.items():
                tensor += share * state[name].float()
        torch.save(first | total, get_weights_path(base))
        packing.pack(base, output)


def _shares(weights: Sequence[float], count: int) -> list[float]:
    if len(weights) != count:
        raise InputError(f"--weights: {len(weights)} are given for {count} archives")
    if not (all(weight >= 0 for weight in weights) and 0 < sum(weights) < math.inf):
        raise InputError("--weights: must be finite, none negative, and not all zero")
    return [weight / sum(weights) for weight in weights]


def _state(folder: str, archive: StrPath) -> State:
    packing.check(folder, archive)
    return torch.load(get_weights_path(folder), map_location="cpu", weights_only=True)


def _check_vocabularies(*folders: str) -> None:
    ours, theirs = (Vocabulary.from_files(Path(folder, "vocabulary")) for folder in folders)
    for name in sorted(ours.get_namespaces() | theirs.get_namespaces()):
        if ours.get_token_to_index_vocabulary(name) != theirs.get_token_to_index_vocabulary(name):
            raise InputError(f"their vocabularies differ in {name}")


def _check_tensors(ours: State, theirs: State) -> None:
    if unshared := sorted(ours.keys() ^ theirs.keys()):
        raise InputError(f"only one has the weight {unshared[0]}")
    for name, tensor in ours.items():
        if tensor.shape != theirs[name].shape:
            shapes = f"{tuple(theirs[name].shape)} and {tuple(tensor.shape)}"
            raise InputError(f"the shapes of {name} differ: {shapes}")
        if not tensor.is_floating_point() and not tensor.equal(theirs[name]):
            raise InputError(f"{name} differs, and holds whole numbers")


def _check_encoders(*folders: str) -> None:
    """Adapters mean nothing on another encoder, even one of the same shape."""
    ours, theirs = (Path(folder, STORED_FOLDER, "model.safetensors") for folder in folders)
    if ours.exists() and theirs.exists():
        is_same = filecmp.cmp(ours, theirs, shallow=False)
    else:
        is_same = _encoder_name(folders[0]) == _encoder_name(folders[1])
    if not is_same:
        raise InputError("their pretrained encoders differ")


def _encoder_name(folder: str) -> Any:
    encoder = json.loads(Path(folder, "config.json").read_bytes())["model"].get("encoder")
    return encoder.get("model_name") if isinstance(encoder, dict) else None
