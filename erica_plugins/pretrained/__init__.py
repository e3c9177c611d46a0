"""The bundled model archives. Commands and `load_archive` know them as `pretrained:NAME`."""

from pathlib import Path

from erica_plugins.errors import InputError

FOLDER = Path(__file__).parent

OF_SIZE = "pretrained:auto"
"""Where a size is given too, this stands for the bundled model of that size."""
SIZES = {"small": "", "base": "-base"}


def archive_for(task: str, given: str, size: str, has_schema: bool = False) -> str:
    """`given` itself, unless it is `OF_SIZE`."""
    if not (isinstance(size, str) and size in SIZES):
        raise InputError(f"size: expected {' or '.join(SIZES)}, got {size!r}")
    if given != OF_SIZE:
        return given
    if has_schema and (task, size) == ("relations", "small"):
        return "pretrained:relations-whole"  # Thinning costs named labels a point or two.
    return f"pretrained:{task}{SIZES[size]}"
