"""Reads and writes files of weights."""

import pickle
import zipfile
from pathlib import Path
from typing import Any

import torch

from erica_plugins.errors import InputError
from erica_plugins.files import StrPath, replacing


def read_weights(path: StrPath, map_location: Any = "cpu") -> dict[str, Any]:
    """Tensors and plain values only: nothing is unpickled as code."""
    with Path(path).open("rb") as file:
        try:
            # torch writes a CRC for each tensor, and checks none.
            if zipfile.is_zipfile(file) and (damaged := zipfile.ZipFile(file).testzip()):
                raise zipfile.BadZipFile(damaged)
            file.seek(0)
            state = torch.load(file, map_location=map_location, weights_only=True)
        except (MemoryError, torch.OutOfMemoryError):
            raise
        except pickle.UnpicklingError:
            raise InputError(f"{Path(path).name}: is damaged, or holds more than weights") from None
        except Exception:  # The unpickler fails in whichever way the damaged bytes lead it.
            raise InputError(f"{Path(path).name}: the weights are cut off or damaged") from None
    if not isinstance(state, dict):
        raise InputError(f"{Path(path).name}: holds no weights by name")
    return state


def write_weights(state: dict[str, Any], path: StrPath) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        try:
            torch.save(state, file)
        except RuntimeError as error:
            # After a failed write, torch fails again as it closes the file, which hides the cause.
            raise error.__context__ or error from None
