"""What earlier relation and coreference archives say of a data set's texts."""

from collections.abc import Iterator, Sequence
from typing import Any

from more_itertools import chunked

from recipes.relations.records import Json, spans_of, triple
from recipes.relations.typed_text import Span

Guess = tuple[int, int, str, float]
"""Head, tail, relation and score."""

LEAST_SCORE = 0.03
_BATCH_SIZE = 8


def guesses(
    archive: str, records: Sequence[Json], least: float = LEAST_SCORE
) -> Iterator[list[Guess]]:
    """The triples that the model finds between each record's own entities."""
    predictor = _predictor(archive, "relations", threshold=least)
    for batch in chunked(records, _BATCH_SIZE):
        inputs = [
            {key: r[key] for key in ("text", "sentences", "entities") if key in r} for r in batch
        ]
        for output in predictor.predict_batch_json(inputs):
            yield [(r["head"], r["tail"], r["relation"], r["score"]) for r in output["relations"]]


def clusters(archive: str, texts: Sequence[str]) -> Iterator[list[list[Span]]]:
    predictor = _predictor(archive, "coreference", singletons=False)
    for batch in chunked(texts, _BATCH_SIZE):
        for output in predictor.predict_batch_json([{"text": text} for text in batch]):
            yield [spans_of(entity["mentions"]) for entity in output["entities"]]


def completed(record: Json, guessed: Sequence[Guess]) -> Json:
    """The record's own labels, then the model's others, which have scores."""
    known = {(r["head"], r["tail"], r["relation"]) for r in record["relations"]}
    added = [
        triple(head, tail, relation) | {"score": round(score, 3)}
        for head, tail, relation, score in guessed
        if (head, tail, relation) not in known
    ]
    return record | {"relations": record["relations"] + added}


def _predictor(archive: str, name: str, **settings: Any) -> Any:
    from allennlp.common.plugins import import_plugins
    from allennlp.models import load_archive
    from allennlp.predictors import Predictor

    import_plugins()
    loaded = load_archive(archive, overrides={"model.encoder.reduced_precision": True})
    return Predictor.from_archive(loaded, name, extra_args=settings)
