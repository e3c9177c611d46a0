"""One change to a file of AllenNLP."""

from typing import NamedTuple


class Edit(NamedTuple):
    """Replaces every `old` with `new` in a file of `package`."""

    path: str
    old: str
    new: str
    reason: str
    package: str = "allennlp"
