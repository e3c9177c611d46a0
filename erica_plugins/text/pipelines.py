"""Loads spaCy's trained pipelines, which users install themselves."""

from collections.abc import Sequence
from typing import Any

from erica_plugins.errors import InputError

DEFAULT_PIPELINE = "en_core_web_sm"


def load_pipeline(name: str, exclude: Sequence[str]) -> Any:
    import spacy

    try:
        return spacy.load(name, exclude=exclude)
    except OSError:
        raise InputError(
            f"spaCy cannot load the pipeline {name!r}; "
            f"install it with: python -m spacy download {name}"
        ) from None
