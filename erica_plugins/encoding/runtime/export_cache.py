"""Keeps exported graphs on disk. A file is used only if it is whole, and made for its key."""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from allennlp.common import file_utils

from erica_plugins.files import replacing

logger = logging.getLogger(__name__)

_SEAL_BYTES = hashlib.sha256().digest_size


def cached_export(key: str, export: Callable[[], bytes]) -> bytes:
    path = Path(file_utils.CACHE_ROOT, "onnx", key)
    with suppress(OSError), path.open("rb") as file:
        seal, content = file.read(_SEAL_BYTES), file.read()
        if seal == _seal(key, content):
            return content
    content = export()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, draft.open("wb") as output:
            output.writelines([_seal(key, content), content])
    except OSError as error:
        logger.warning("The encoder's export is not cached: %s", error)
    return content


def _seal(key: str, content: bytes) -> bytes:
    digest = hashlib.sha256(key.encode())
    digest.update(content)
    return digest.digest()
