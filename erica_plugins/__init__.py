"""Entities and relations from whole documents, as an AllenNLP plugin."""

import os
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from erica_plugins import _old_paths
from erica_plugins.document import Document, Entity, Mention, Relation
from erica_plugins.pretrained import OF_SIZE, archive_for

if TYPE_CHECKING:
    from erica_plugins.api import Answer, Graph, merge, open_graph, to_json, to_networkx, write
    from erica_plugins.extraction.extractor import Extractor

__all__ = [
    "Answer",
    "Document",
    "Entity",
    "Graph",
    "Mention",
    "Relation",
    "load",
    "merge",
    "open_graph",
    "to_json",
    "to_networkx",
    "write",
]

_old_paths.install()


def __getattr__(name: str) -> Any:
    """Importing the package stays quick, for `allennlp --help`."""
    if name in __all__:
        return getattr(import_module("erica_plugins.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def load(
    model: str | os.PathLike[str] = OF_SIZE,
    coref_model: str | os.PathLike[str] | None = OF_SIZE,
    *,
    threshold: float | None = None,
    encoder: str | os.PathLike[str] | None = None,
    feed_coref: bool = False,
    cuda_device: int = -1,
    overrides: str = "",
    kb: str | os.PathLike[str] | None = None,
    schema: Mapping[str, Any] | str | os.PathLike[str] | None = None,
    size: str = "small",
    partner_encoder: str | os.PathLike[str] | None = None,
) -> "Extractor":
    """A callable from a text or a record to a `Document`, or from several to a list of them.

    - `coref_model`: adds pronouns and descriptions to the entities; `None` leaves them out.
    - `threshold`: replaces the relation model's own.
    - `encoder`: a folder with the encoder of the bundled models, for use with no network.
    - `feed_coref`: the relation model reads the added mentions too.
    - `overrides`: JSON for both archives' configs, as in `allennlp predict -o`.
    - `kb`: a knowledge base from `allennlp build-kb`, whose ids the entities get.
    - `schema`: the entity types and relations to find, as a dict or the path of a JSON file.
    - `size`: "small" or "base": which bundled models to take, where no archive is given.
    - `partner_encoder`: as `encoder`, for the second encoder of the base size.
    """
    from erica_plugins.extraction.extractor import Extractor, Settings
    from erica_plugins.formats.schema import read_schema

    settings = Settings(
        archive_for("relations", os.fspath(model), size, schema is not None),
        None if coref_model is None else archive_for("coref", os.fspath(coref_model), size),
        None if encoder is None else os.fspath(encoder),
        threshold,
        feed_coref,
        cuda_device,
        overrides,
        None if schema is None else read_schema(schema),
        None if partner_encoder is None else os.fspath(partner_encoder),
    )
    return Extractor(settings, kb)
