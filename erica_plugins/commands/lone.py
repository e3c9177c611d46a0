"""Lets `allennlp extract` start without the other commands, and the components of training."""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module

from erica_plugins.commands.quick_help import has_other_plugins

_EXTRACT = "erica_plugins.commands.extract"


def import_lone_command(arguments: Sequence[str]) -> list[str]:
    """The one command to offer, or none if all plugins must load: another may replace a part."""
    if list(arguments[:1]) != ["extract"] or has_other_plugins():
        return []
    if _EXTRACT not in sys.modules:
        with _sparing_the_collector():
            import_module(_EXTRACT)
    return ["extract"]


@contextmanager
def _sparing_the_collector() -> Iterator[None]:
    """What imports make lives to the end. Searching it for garbage is a fifth of a short run."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
