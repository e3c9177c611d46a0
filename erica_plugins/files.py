"""Reading text files as users save them, and writing files whole or not at all."""

import fileinput
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from erica_plugins.errors import InputError

StrPath = str | os.PathLike[str]


@contextmanager
def open_text(path: StrPath, errors: str = "strict") -> Iterator[IO[str]]:
    """Opens UTF-8 text, with or without a BOM, plain, `.gz` or `.bz2`. `-` is standard input."""
    try:
        with _open(os.fspath(path), errors) as file:
            yield file
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text ({error.reason}); save it as UTF-8") from None
    except (EOFError, zlib.error) as error:
        raise InputError(f"{path}: the compressed file is cut off or damaged ({error})") from None


def _open(path: str, errors: str) -> IO[Any]:
    if path == "-":
        return open(sys.stdin.fileno(), encoding="utf-8-sig", errors=errors, closefd=False)
    return fileinput.hook_compressed(path, "r", encoding="utf-8-sig", errors=errors)


def check_new_folder(path: StrPath) -> None:
    if Path(path).is_file() or any(Path(path).glob("*")):
        raise InputError(f"{path}: exists and is not an empty folder; remove it or choose another")


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yields a draft path to write a file or folder to. It becomes `path` if no error occurs."""
    if Path(path).exists() and not (Path(path).is_file() or Path(path).is_dir()):
        yield Path(path)  # A pipe or a device such as /dev/stdout cannot be replaced.
        return
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {target.parent} does not exist")
    scratch = Path(tempfile.mkdtemp(prefix=".draft-", dir=target.parent))
    try:
        yield scratch / target.name
        (scratch / target.name).replace(target)
    finally:
        shutil.rmtree(scratch)
