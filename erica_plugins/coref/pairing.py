"""Pairs the documents of a response with those of its key, and counts each pair."""

from collections.abc import Iterator, Sequence

import numpy as np

from erica_plugins.coref.scoring import COUNTS, METRICS, count, scores
from erica_plugins.errors import InputError
from erica_plugins.files import StrPath
from erica_plugins.formats.clusters import Listing
from erica_plugins.formats.conll2012 import name_and_part
from erica_plugins.formats.coref_files import read_labelled_listings
from erica_plugins.text.phrases import plain

# The reference scorer's own test keys write this where any word may stand.
_ANY_WORD = "jnk"


def score_files(key: StrPath, response: StrPath, singletons: bool = True) -> dict[str, object]:
    counts = count_documents(read_clustered(key), read_clustered(response), singletons)
    total = counts.sum(0)
    raw = {
        f"{metric}_{name}": float(value)
        for metric, row in zip(METRICS, total, strict=True)
        for name, value in zip(COUNTS, row, strict=True)
    }
    return {**scores(total), **raw, "documents": len(counts), "singletons": singletons}


def read_clustered(path: StrPath) -> list[Listing]:
    listings = list(read_labelled_listings(path))
    if listings[0].question:
        raise InputError(f"{path}: GAP has no clusters; `allennlp evaluate` scores a model on it")
    return listings


def count_documents(
    keys: Sequence[Listing], responses: Sequence[Listing], singletons: bool
) -> np.ndarray:
    """In the order of the key. Shape: (documents, metrics, counts)"""
    counts = []
    for key, response in _pairs(keys, responses):
        _check_words(key, response)
        ranges = key.document.entity_ranges(), response.document.entity_ranges()
        counts.append(count(*ranges, singletons))
    return np.array(counts)


def _pairs(
    keys: Sequence[Listing], responses: Sequence[Listing]
) -> Iterator[tuple[Listing, Listing]]:
    """By name and part. Documents that have no names go by their order."""
    key_names, response_names = ([_name(one) for one in side] for side in (keys, responses))
    is_named = all(listing.named for listing in (*keys, *responses))
    names_agree = len({*key_names}) == len(keys) and sorted(key_names) == sorted(response_names)
    if key_names == response_names or (
        not is_named and not names_agree and len(keys) == len(responses)
    ):
        yield from zip(keys, responses, strict=True)
        return
    by_key, by_response = _by_name(keys), _by_name(responses)
    for ours, theirs, side in ((by_key, by_response, "response"), (by_response, by_key, "key")):
        for name, listing in ours.items():
            if name not in theirs:
                raise InputError(f"{listing.place}: the {side} has no document of this name")
    yield from ((listing, by_response[name]) for name, listing in by_key.items())


def _name(listing: Listing) -> tuple[str, int]:
    return name_and_part(listing.document.id)


def _by_name(listings: Sequence[Listing]) -> dict[tuple[str, int], Listing]:
    found: dict[tuple[str, int], Listing] = {}
    for listing in listings:
        if (first := found.setdefault(_name(listing), listing)) is not listing:
            raise InputError(f"{listing.place}: has the same name as {first.place}")
    return found


def _check_words(key: Listing, response: Listing) -> None:
    wanted, got = key.document.word_texts(), response.document.word_texts()
    for index, (word, other) in enumerate(zip(wanted, got, strict=False)):
        if word not in (other, _ANY_WORD) and _spelling(word) != _spelling(other):
            raise InputError(
                f"{response.place_of_word(index)}: has the word {other!r}, "
                f"where {key.place_of_word(index)} has {word!r}"
            )
    if len(wanted) != len(got):
        longer, shorter = (key, response) if len(wanted) > len(got) else (response, key)
        raise InputError(
            f"{longer.place_of_word(min(len(wanted), len(got)))}: the document goes on here, "
            f"where that at {shorter.place} has ended"
        )


def _spelling(word: str) -> str:
    """CoNLL files write blanks inside a word as `_`."""
    return plain(word).replace("_", "")
