"""A folder of entity vectors, memory-mapped, so that it may be larger than memory."""

import hashlib
import json
from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from erica_plugins.errors import InputError
from erica_plugins.files import StrPath, check_new_folder, replacing

FORMAT_VERSION = 1


def write_embeddings(folder: StrPath, rows: Iterable[tuple[str, np.ndarray]]) -> dict[str, int]:
    """Streams the vectors to disk, and keeps 8 bytes for each in memory."""
    check_new_folder(folder)
    keys, dimension = array("Q"), 0
    with replacing(folder) as draft:
        draft.mkdir()
        with (draft / "vectors.f32").open("wb") as file:
            for id_, vector in rows:
                keys.append(_key(id_))
                dimension = len(vector)
                file.write(vector.astype("<f4").tobytes())
        if not keys:
            raise InputError("found no entity to give a vector")
        order = np.argsort(keys, kind="stable")
        np.save(draft / "keys.npy", np.asarray(keys)[order])
        np.save(draft / "rows.npy", order)
        about = {"format_version": FORMAT_VERSION, "entities": len(keys), "dimension": dimension}
        (draft / "manifest.json").write_text(json.dumps(about))
    return about


class Embeddings:
    def __init__(self, folder: StrPath) -> None:
        try:
            about = json.loads(Path(folder, "manifest.json").read_bytes())
            version = about["format_version"]
            if version == FORMAT_VERSION:
                self.dimension: int = about["dimension"]
                self._keys = np.load(Path(folder, "keys.npy"), mmap_mode="r")
                self._rows = np.load(Path(folder, "rows.npy"), mmap_mode="r")
                shape = (len(self._keys), self.dimension)
                self._vectors = np.memmap(Path(folder, "vectors.f32"), "<f4", "r", shape=shape)
        except (OSError, EOFError, ValueError, LookupError, TypeError) as error:
            raise InputError(
                f"{folder}: not a whole output of `allennlp embed-kb` ({error})"
            ) from None
        if version != FORMAT_VERSION:
            raise InputError(
                f"{folder}: has format version {version}, and this release reads {FORMAT_VERSION}"
            )

    def lookup(self, ids: Sequence[str]) -> np.ndarray:
        """An entity that has no vector gets zeros. Shape: (ids, dimension)"""
        keys = np.array([_key(id_) for id_ in ids], dtype=np.uint64)
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.asarray(self._vectors[self._rows[places]] * (self._keys[places] == keys)[:, None])


def _key(id_: str) -> int:
    return int.from_bytes(hashlib.blake2b(id_.encode(), digest_size=8).digest(), "little")
