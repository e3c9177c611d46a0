"""Scores a file in DocRED's submission format by the official definition."""

import logging

from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath
from erica_plugins.formats.checks import Spellings
from erica_plugins.formats.documents import read_labelled_documents
from erica_plugins.formats.records import Record, read_records
from erica_plugins.relations.evaluation.scoring import (
    Fact,
    docred_scores,
    document_keys,
    fact_keys,
    gold_facts,
)

logger = logging.getLogger(__name__)


class _Prediction(Record):
    title: str
    h_idx: int
    t_idx: int
    r: str


def score_submission(
    gold_path: StrPath, predicted_path: StrPath, train_path: StrPath | None = None
) -> dict[str, float]:
    """Without `train_path` no fact counts as seen, and Ign F1 equals F1."""
    documents = _by_title(gold_path)
    gold = {(title, fact) for title, doc in documents.items() for fact in gold_facts(doc)}
    predicted = _predictions(predicted_path, {fact.relation for _, fact in gold})
    if unknown := {title for title, _ in predicted} - documents.keys():
        logger.warning(
            "%d titles of %s, such as %r, are not in %s. Their facts count as wrong.",
            *(len(unknown), predicted_path, min(unknown), gold_path),
        )
    training: set[int] = set()
    for _, document in read_labelled_documents(train_path) if train_path else ():
        training |= document_keys(document)
    correct = predicted & gold
    seen = sum(not training.isdisjoint(fact_keys(documents[t], fact)) for t, fact in correct)
    return docred_scores(len(correct), seen, len(predicted), len(gold))


def _by_title(path: StrPath) -> dict[str, Document]:
    documents: dict[str, Document] = {}
    for place, document in read_labelled_documents(path):
        if document.title is None:
            raise InputError(f"{place}: title: is missing, and predictions are matched by it")
        if document.title in documents:
            raise InputError(f"{place}: title: an earlier document has it too")
        documents[document.title] = document
    return documents


def _predictions(path: StrPath, relations: set[str]) -> set[tuple[str, Fact]]:
    spellings = Spellings()
    for relation in relations:
        spellings.check("r", relation)
    predicted = set()
    for place, record in read_records(path):
        with located(place):
            row = _Prediction.parse(record)
            spellings.check("r", row.r)
        predicted.add((row.title, Fact(row.h_idx, row.t_idx, row.r)))
    return predicted
