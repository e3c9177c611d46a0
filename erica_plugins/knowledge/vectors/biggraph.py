"""PyTorch-BigGraph's published Wikidata vectors, `wikidata_translation_v1.tsv.gz`."""

import re
from collections.abc import Container, Iterator

import numpy as np

from erica_plugins.errors import InputError
from erica_plugins.files import StrPath, open_text

# Its other rows are a line of counts, relations, and literals such as "Oslo"@en.
_ITEM = re.compile(r"\s*<http://www\.wikidata\.org/entity/(Q\d+)>\s", re.IGNORECASE)


def read_biggraph(
    path: StrPath, wanted: Container[str] | None = None
) -> Iterator[tuple[str, np.ndarray]]:
    dimension = 0
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            item = _ITEM.match(line)
            if item and (wanted is None or item[1].upper() in wanted):
                try:
                    vector = np.array(line[item.end() :].split(), dtype=np.float32)
                except ValueError as error:
                    raise InputError(f"{path}: line {number}: {str(error)[:100]}") from None
                dimension = dimension or len(vector)
                if not (0 < len(vector) == dimension and np.isfinite(vector).all()):
                    raise InputError(
                        f"{path}: line {number}: expected {dimension or 'some'} finite numbers "
                        f"after {item[1]}, got {len(vector)} values"
                    )
                yield item[1].upper(), vector
    if not dimension:
        raise InputError(
            f"{path}: no line starts with a wanted <http://www.wikidata.org/entity/Q…>"
        )
