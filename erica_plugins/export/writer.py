"""What a format of `allennlp extract` is."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from allennlp.common import Registrable
from overrides import overrides

from erica_plugins.errors import InputError
from erica_plugins.files import replacing

Results = Iterable[dict[str, Any]]
"""Documents in our JSON."""


class Writer(Registrable):
    suffixes: tuple[str, ...] = ()
    """Those of the output files that choose it."""

    def pieces(self, results: Results) -> Iterator[str]:
        """The text of the output."""
        raise NotImplementedError

    def check(self, output: str | None) -> None:
        """Refuses an output that could not be written, before any work is done."""
        if output and Path(output).is_dir():
            raise InputError(f"{output}: is a folder")
        check_parent(output)

    def write(self, results: Results, output: str | None) -> None:
        """In UTF-8, whatever the locale."""
        with ExitStack() as stack:
            file = sys.stdout.buffer
            if output is not None:
                file = stack.enter_context(stack.enter_context(replacing(output)).open("wb"))
            for piece in self.pieces(results):
                file.write(piece.encode(errors="replace"))
            file.flush()


def check_parent(output: str | None) -> None:
    if output and not Path(output).parent.is_dir():
        raise InputError(f"{output}: the folder {Path(output).parent} does not exist")


@Writer.register("jsonl")
class JsonLines(Writer):
    suffixes = (".jsonl",)

    @overrides
    def pieces(self, results: Results) -> Iterator[str]:
        return (json.dumps(result) + "\n" for result in results)
