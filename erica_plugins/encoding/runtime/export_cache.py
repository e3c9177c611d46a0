"""Keeps exports on disk. A file is used only if it is whole, and made for its key."""

import hashlib
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from allennlp.common import file_utils

from erica_plugins.files import replacing

logger = logging.getLogger(__name__)

_SEAL_BYTES = hashlib.sha256().digest_size
_SETTLED_NANOSECONDS = 60 * 10**9


def cached_export(key: str, export: Callable[[], bytes]) -> bytes:
    if (content := read_export(key)) is None:
        write_export(key, content := export())
    return content


def read_export(key: str) -> bytes | None:
    with suppress(OSError), _path(key).open("rb", buffering=0) as file:
        seal, content = file.read(_SEAL_BYTES), file.read()
        if seal == _seal(key, content):
            return content
    return None


def write_export(key: str, content: bytes) -> None:
    try:
        _write(key, content)
    except OSError as error:
        logger.warning("The encoder's export is not cached: %s", error)


def file_digest(path: Path) -> str:
    """SHA-256 of a file, which is read again only if the file system shows a change."""
    status = path.stat()
    times = status.st_mtime_ns, status.st_ctime_ns
    stamp = str(path.resolve()), status.st_ino, status.st_size, times
    key = hashlib.sha256(ascii(stamp).encode()).hexdigest()
    if known := read_export(key):
        return known.hex()
    # A file that is this new could change again within one tick of its file system's clock.
    is_settled = time.time_ns() - max(times) > _SETTLED_NANOSECONDS
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    if is_settled:
        with suppress(OSError):
            _write(key, digest.digest())
    return digest.hexdigest()


def _write(key: str, content: bytes) -> None:
    _path(key).parent.mkdir(parents=True, exist_ok=True)
    with replacing(_path(key)) as draft, draft.open("wb") as output:
        output.writelines([_seal(key, content), content])


def _path(key: str) -> Path:
    return Path(file_utils.CACHE_ROOT, "onnx", key)


def _seal(key: str, content: bytes) -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(content)
    return digest.digest()
