"""Finds, packs and unpacks model archives, and checks one before anything is built from it."""

import json
import re
import shutil
import tarfile
import zlib
from pathlib import Path
from typing import Any

from erica_plugins import pretrained
from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath, replacing

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 20 * 2**30

_BUNDLED = "pretrained:"
_SPACY_PIPELINE = re.compile(r"[a-z]{2,3}(_[a-z]+)+_(sm|md|lg|trf)")


def locate(archive: StrPath, cuda_device: int = -1) -> str:
    """The local path of an archive given by path, URL or `pretrained:NAME`."""
    import torch
    from allennlp.common.file_utils import cached_path

    if cuda_device >= (count := torch.cuda.device_count()):
        raise InputError(f"there is no GPU {cuda_device}: torch finds {count} on this machine")
    if not str(archive).startswith(_BUNDLED):
        return cached_path(archive)
    bundled = {_BUNDLED + p.name.split(".")[0]: p for p in pretrained.FOLDER.glob("*.tar.gz")}
    if archive not in bundled:
        raise InputError(f"{archive}: the bundled models are {', '.join(sorted(bundled))}")
    return str(bundled[str(archive)])


def extract(archive: StrPath, folder: StrPath) -> None:
    """Unpacks plain files into `folder`, and refuses links, devices and paths that leave it."""
    root = Path(folder).resolve()
    unpacked = 0
    try:
        with located(archive), tarfile.open(archive, "r|gz") as tar:
            for member in tar:
                if member.isdir():
                    continue
                target = (root / member.name).resolve()
                if not (member.isfile() and target.is_relative_to(root)):
                    raise InputError(f"{member.name} is not a plain file inside the archive")
                if (unpacked := unpacked + member.size) > MAX_UNPACKED_BYTES:
                    raise InputError(f"unpacks to more than {MAX_UNPACKED_BYTES:,} bytes")
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    shutil.copyfileobj(tar.extractfile(member), file)  # type: ignore[arg-type]
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError(f"{archive}: not a whole model archive ({error})") from None


def pack(folder: StrPath, archive: StrPath) -> None:
    with replacing(archive) as draft, tarfile.open(draft, "w:gz") as tar:
        for path in sorted(Path(folder).iterdir()):
            tar.add(path, arcname=path.name)


def check(folder: StrPath, archive: StrPath) -> None:
    """Refuses an unpacked archive that is too new, or whose config would run code."""
    with located(archive):
        meta = Path(folder, "meta.json")
        version = _read_object(meta).get("erica_format", 0) if meta.exists() else 0
        if not isinstance(version, int) or version > FORMAT_VERSION:
            raise InputError(
                f"has format version {version}, and this release reads up to {FORMAT_VERSION}; "
                "upgrade erica-plugins"
            )
        # AllenNLP evaluates the config as Jsonnet, which can read files. Plain JSON cannot.
        _read_object(Path(folder, "config.json"))


def _read_object(path: Path) -> dict[str, Any]:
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
