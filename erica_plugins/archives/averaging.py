"""Interpolates the weights of archives that share a vocabulary and a starting point."""

import math
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from allennlp.data import Vocabulary
from allennlp.models.archival import get_weights_path

from erica_plugins.archives import packing
from erica_plugins.archives.encoder_digest import EncoderDigest, encoder_homes
from erica_plugins.archives.weights import read_weights, write_weights
from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath

State = dict[str, torch.Tensor]


def average_archives(
    paths: Sequence[StrPath], output: StrPath, weights: Sequence[float] | None = None
) -> None:
    """`weights` are scaled to sum to 1. The config is that of the first archive."""
    shares = _shares([1.0] * len(paths) if weights is None else weights, len(paths))
    with TemporaryDirectory() as base:
        first = _unpack(paths[0], base)
        total = {n: t.float() * shares[0] for n, t in first.items() if t.is_floating_point()}
        for path, share in zip(paths[1:], shares[1:], strict=True):
            with TemporaryDirectory() as folder:
                state = _unpack(path, folder)
                with located(f"{path} cannot be averaged with {paths[0]}"):
                    _check_vocabularies(base, folder)
                    _check_tensors(first, state)
                    _check_encoders(base, folder)
            for name, tensor in total.items():
                tensor += share * state[name].float()
        write_weights(first | total, get_weights_path(base))
        packing.pack(base, output)


def _shares(weights: Sequence[float], count: int) -> list[float]:
    if len(weights) != count:
        raise InputError(f"--weights: {len(weights)} are given for {count} archives")
    if not (all(weight >= 0 for weight in weights) and 0 < sum(weights) < math.inf):
        raise InputError("--weights: must be finite, none negative, and not all zero")
    return [weight / sum(weights) for weight in weights]


def _unpack(archive: StrPath, folder: str) -> State:
    packing.extract(packing.locate(archive), folder)
    packing.check(folder, archive)
    with located(archive):
        return read_weights(get_weights_path(folder))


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
    for homes in zip(*(encoder_homes(folder).items() for folder in folders), strict=True):
        digests = {EncoderDigest.of_archive(home) for home, _ in homes}
        if len({name for _, name in homes} if None in digests else digests) > 1:
            raise InputError("their pretrained encoders differ")
