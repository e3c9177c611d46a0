"""Finds, packs and unpacks model archives, and checks one before anything is built from it."""

import gzip
import io
import json
import os
import re
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from erica_plugins import pretrained
from erica_plugins.errors import InputError, located, naming_full_disk
from erica_plugins.files import StrPath, replacing

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 20 * 2**30

_BLOCK_BYTES = 2**16
_MAX_PADDING_BYTES = 2**24
_BUNDLED = "pretrained:"
_SPACY_PIPELINE = re.compile(r"[a-z]{2,3}(_[a-z]+)+_(sm|md|lg|trf)")


def locate(archive: StrPath, cuda_device: int = -1) -> str:
    """The local path of an archive given by path, URL or `pretrained:NAME`."""
    import torch
    from allennlp.common.file_utils import cached_path

    if cuda_device >= (count := torch.cuda.device_count()):
        raise InputError(f"there is no GPU {cuda_device}: torch finds {count} on this machine")
    if not str(archive).startswith(_BUNDLED):
        # Its first call imports the clients of three clouds.
        return str(Path(archive)) if os.path.exists(archive) else cached_path(archive)  # noqa: PTH110
    bundled = {_BUNDLED + p.name.split(".")[0]: p for p in pretrained.FOLDER.glob("*.tar.gz")}
    if archive not in bundled:
        raise InputError(f"{archive}: the bundled models are {', '.join(sorted(bundled))}")
    return str(bundled[str(archive)])


def extract(archive: StrPath, folder: StrPath) -> None:
    """Unpacks plain files into `folder`, and refuses links, devices and paths that leave it."""
    total = 0

    def plain_file(member: tarfile.TarInfo, destination: str) -> tarfile.TarInfo:
        nonlocal total
        if not (member.isfile() or member.isdir()) or member.name.startswith("/"):
            raise tarfile.SpecialFileError(member)
        if (total := total + member.size) > MAX_UNPACKED_BYTES:
            raise InputError(f"unpacks to more than {MAX_UNPACKED_BYTES:,} bytes")
        return tarfile.data_filter(member, destination)

    try:
        with located(archive), naming_full_disk(folder), gzip.open(archive) as stream:
            with tarfile.open(fileobj=stream, mode="r|", bufsize=_BLOCK_BYTES) as tar:
                tar.extractall(folder, filter=plain_file)
            # gzip checks its CRC at the end of the stream, which lies beyond the last member.
            if stream.seek(_MAX_PADDING_BYTES, io.SEEK_CUR) and stream.read(1):
                raise InputError("has other data after its last member")
    except (
        tarfile.SpecialFileError,
        tarfile.AbsolutePathError,
        tarfile.OutsideDestinationError,
    ) as error:
        problem = f"{error.tarinfo.name} is not a plain file inside the archive"
        raise InputError(f"{archive}: {problem}") from None
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{archive}: not a whole model archive ({error})") from None


@contextmanager
def unpacked(archive: StrPath) -> Iterator[str]:
    """A temporary folder with the archive's files, checked. Errors inside name the archive."""
    with TemporaryDirectory() as folder:
        extract(locate(archive), folder)
        check(folder, archive)
        with located(archive):
            yield folder


def pack(folder: StrPath, archive: StrPath) -> None:
    with replacing(archive) as draft, tarfile.open(draft, "w:gz") as tar:
        for path in sorted(Path(folder).iterdir()):
            tar.add(path, arcname=path.name)


def check(folder: StrPath, archive: StrPath) -> None:
    """Refuses an unpacked archive that is too new, or whose config would run code."""
    with located(archive):
        meta = Path(folder, "meta.json")
        version = read_object(meta).get("erica_format", 0) if meta.exists() else 0
        if not isinstance(version, int) or version > FORMAT_VERSION:
            raise InputError(
                f"has format version {version}, and this release reads up to {FORMAT_VERSION}; "
                "upgrade erica-plugins"
            )
        # AllenNLP evaluates the config as Jsonnet, which can read files. Plain JSON cannot.
        read_object(Path(folder, "config.json"))


def read_object(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes(), object_hook=_refuse_code)
    except FileNotFoundError:
        raise InputError(f"{path.name} is missing") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name}: {error}") from None
    if not isinstance(value, dict):
        raise InputError(f"{path.name}: expected a JSON object")
    return value


def _refuse_code(settings: dict[str, Any]) -> dict[str, Any]:
    if settings.get("trust_remote_code"):
        raise InputError("trust_remote_code would run code that the archive chose")
    # spaCy imports whichever installed package it is told to load.
    if "language" in settings and not _SPACY_PIPELINE.fullmatch(str(settings["language"])):
        raise InputError(f"language {settings['language']!r} is not one of spaCy's pipelines")
    return settings
