"""Entities and relations from whole documents, as an AllenNLP plugin."""

import os
from typing import TYPE_CHECKING

from erica_plugins import _old_paths
from erica_plugins.document import Document, Entity, Mention, Relation

if TYPE_CHECKING:
    from erica_plugins.extraction.extractor import Extractor

__all__ = ["Document", "Entity", "Mention", "Relation", "load"]

_old_paths.install()


def load(
    model: str | os.PathLike[str] = "pretrained:relations",
    coref_model: str | os.PathLike[str] | None = "pretrained:coref",
    *,
    threshold: float | None = None,
    encoder: str | os.PathLike[str] | None = None,
    feed_coref: bool = False,
    cuda_device: int = -1,
    overrides: str = "",
) -> "Extractor":
    """A callable from a text to a `Document`, or from several texts to a list of them.

    - `coref_model`: adds pronouns and descriptions to the entities; `None` leaves them out.
    - `threshold`: replaces the relation model's own.
    - `encoder`: a folder with the encoder of the bundled models, for use with no network.
    - `feed_coref`: the relation model reads the added mentions too.
    - `overrides`: JSON for both archives' configs, as in `allennlp predict -o`.
    """
    from erica_plugins.extraction.extractor import Extractor, Settings

    coref, folder = (None if path is None else os.fspath(path) for path in (coref_model, encoder))
    return Extractor(
        Settings(os.fspath(model), coref, folder, threshold, feed_coref, cuda_device, overrides)
    )
