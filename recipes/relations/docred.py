"""DocRED and Re-DocRED as typed text."""

from collections import Counter
from pathlib import Path

from recipes.relations.records import Json, entity, read_json, triple
from recipes.relations.typed_text import typed


def read_docred(path: Path) -> list[Json]:
    return [typed_record(document) for document in read_json(path)]


def typed_record(document: Json) -> Json:
    text = typed(document["sents"])
    entities = [
        entity(
            text.text,
            [text.span(m["pos"][0], m["pos"][1], m["sent_id"]) for m in vertex],
            Counter(mention["type"] for mention in vertex).most_common(1)[0][0],
        )
        for vertex in document["vertexSet"]
    ]
    return {
        "id": document["title"],
        "text": text.text,
        "sentences": [{"start": start, "end": end} for start, end in text.sentences],
        "entities": entities,
        "relations": [
            triple(label["h"], label["t"], label["r"]) | {"evidence": label.get("evidence", [])}
            for label in document["labels"]
        ],
    }
