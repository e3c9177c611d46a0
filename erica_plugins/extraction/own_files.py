"""Keeps a run from reading what it wrote before, and from writing over what a user wrote."""

import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from erica_plugins.errors import InputError
from erica_plugins.export.choice import is_our_output
from erica_plugins.export.writer import Writer
from erica_plugins.extraction.progress import unfinished_folder
from erica_plugins.files import StrPath
from erica_plugins.formats.sources import files_in

logger = logging.getLogger(__name__)


def input_files(
    paths: Sequence[str],
    writer: Writer,
    output: str | None,
    aliases: str | None = None,
    schema: str | None = None,
) -> list[str]:
    """The files to read. It refuses an output that would replace one of the user's."""
    targets = writer.files(output) if output else []
    earlier: list[Path] = []

    def is_output(file: Path) -> bool:
        is_target = any(is_same_file(file, target) for target in targets)
        if _is_standard_output(file) or (is_target and _is_empty(file)):
            return True
        if (is_ours := is_our_output(file)) and not is_target:
            earlier.append(file)
        return is_ours

    skipped = [
        Path(path) for path in (aliases, schema, output and unfinished_folder(output)) if path
    ]
    if output and not targets:  # A stored graph is added to, and checks itself.
        skipped.append(Path(output))
    try:
        files = files_in(paths, skipped, is_output)
    finally:
        if earlier:
            logger.warning("skips %d of our earlier outputs, such as %s", len(earlier), earlier[0])
    folders = [Path(path).resolve() for path in paths if Path(path).is_dir()]
    for target in filter(Path.is_file, targets):
        if any(is_same_file(target, file) for file in (*files, schema) if file):
            raise InputError(f"{target}: is also an input, and would be overwritten")
        is_inside = any(map(target.resolve().is_relative_to, folders))
        if is_inside and writer.signature and not (_is_empty(target) or is_our_output(target)):
            raise InputError(
                f"{target}: is in an input folder, is no earlier output, and would be overwritten"
            )
    return files


def is_same_file(first: StrPath, second: StrPath) -> bool:
    with suppress(OSError):
        return Path(first).samefile(second)
    return False


def _is_empty(file: Path) -> bool:
    return file.stat().st_size == 0


def _is_standard_output(file: Path) -> bool:
    """As with `extract in > in/graph.csv`."""
    with suppress(OSError, ValueError):
        return os.path.samestat(file.stat(), os.fstat(sys.stdout.fileno()))
    return False
