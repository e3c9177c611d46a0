"""Lists the documents in folders."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from erica_plugins.errors import InputError
from erica_plugins.formats.suffixes import DOCUMENTS, HTML, suffix_of

logger = logging.getLogger(__name__)

_HIDDEN = (".", "~$")  # Word keeps `~$name.docx` beside a document that is open.


def files_in(
    paths: Iterable[str],
    skipped: Iterable[Path] = (),
    is_output: Callable[[Path], bool] | None = None,
) -> list[str]:
    """Each folder gives its documents, except hidden and `skipped` ones, and earlier outputs."""
    ours = list(map(_real, skipped))
    files = []
    for path in paths:
        if not Path(path).is_dir():
            files.append(path)
            continue
        inside = [f for f in _walk(Path(path)) if not any(map(_real(f).is_relative_to, ours))]
        known = [
            str(file)
            for file in inside
            if suffix_of(file) in DOCUMENTS
            and not (is_output and file.is_file() and is_output(file))
        ]
        if not known:
            raise InputError(
                f"{path}: holds no .txt, .md, .pdf, .docx, .html, .eml, .csv, .tsv, .json "
                "or .jsonl file"
            )
        if others := [file for file in inside if suffix_of(file) not in DOCUMENTS | {".ann"}]:
            logger.warning("%s: skips %d other files, such as %s", path, len(others), others[0])
        files += known
    return files


def _walk(root: Path) -> list[Path]:
    """Follows links, and enters each folder once: by its own path, if that is under `root`."""
    files, seen, waiting, links = [], set(), [root], list[Path]()
    while waiting or links:
        folder = waiting.pop() if waiting else links.pop(0)
        if (real := _real(folder)) in seen:
            continue
        seen.add(real)
        for entry in _entries(folder):
            if not entry.is_dir():
                files.append(entry)
            elif not entry.is_symlink():
                waiting.append(entry)
            elif _real(entry) in _real(root).parents:
                logger.warning("%s: skips this link, which leads to a folder above %s", entry, root)
            else:
                links.append(entry)
    return sorted(files)


def _entries(folder: Path) -> Iterator[Path]:
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith(_HIDDEN))
    # A browser saves a page's frames and scripts in a folder beside it.
    assets = {f"{entry.stem}_files" for entry in entries if entry.suffix.lower() in HTML}
    for entry in entries:
        if entry.name in assets:
            logger.warning("%s: skips this folder, as the parts of a saved page", entry)
        else:
            yield entry


def _real(path: Path) -> Path:
    """`Path.resolve` raises an error for a loop of links."""
    return Path(os.path.realpath(path))
