"""Reading text files as users save them, and writing files whole or not at all."""

import bz2
import gzip
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from erica_plugins.errors import InputError, naming_full_disk

StrPath = str | os.PathLike[str]

_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}


@contextmanager
def open_bytes(path: StrPath) -> Iterator[IO[bytes]]:
    """Opens a file that is plain, `.gz` or `.bz2`, in any letter case. `-` is standard input."""
    try:
        with _open(os.fspath(path)) as file:
            yield file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: the compressed file is cut off or damaged ({error})") from None


@contextmanager
def open_text(path: StrPath, errors: str = "strict") -> Iterator[IO[str]]:
    """As `open_bytes`, for UTF-8 text with or without a BOM."""
    try:
        with open_bytes(path) as file, io.TextIOWrapper(file, "utf-8-sig", errors) as text:
            yield text
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text ({error.reason}); save it as UTF-8") from None


def _open(path: str) -> IO[bytes]:
    if path == "-":
        return open(sys.stdin.fileno(), "rb", closefd=False)
    return _DECOMPRESSORS.get(Path(path).suffix.lower(), open)(path, "rb")


def check_new_folder(path: StrPath) -> None:
    if Path(path).is_file() or any(Path(path).glob("*")):
        raise InputError(f"{path}: exists and is not an empty folder; remove it or choose another")


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yields a draft path to write a file or folder to. It becomes `path` if no error occurs.

    What it replaces, a file or an empty folder, passes on its permissions.
    """
    with naming_full_disk(path):
        if Path(path).exists() and not (Path(path).is_file() or Path(path).is_dir()):
            yield Path(path)  # A pipe or a device such as /dev/stdout cannot be replaced.
            return
        target = Path(os.path.realpath(path))
        if not target.parent.is_dir():
            raise InputError(f"{path}: the folder {target.parent} does not exist")
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=target.parent) as scratch:
            draft = Path(scratch, target.name)
            yield draft
            _put_in_place(draft, target)


def _put_in_place(draft: Path, target: Path) -> None:
    if draft.is_file():
        # After a power cut, the new name could otherwise lead to an empty file.
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, draft)
    if draft.is_dir() and target.is_dir():
        target.rmdir()  # Windows renames nothing onto a folder, even an empty one.
    draft.replace(target)
