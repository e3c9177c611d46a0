"""Builds, reads and writes records in the plugin's JSON."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from recipes.relations.typed_text import Span

Json = dict[str, Any]
SEED = 13


def offsets(spans: Iterable[Span]) -> list[Json]:
    return [{"start": start, "end": end} for start, end in sorted(set(map(tuple, spans)))]


def spans_of(items: Iterable[Json]) -> list[Span]:
    return [(item["start"], item["end"]) for item in items]


def overlap(one: Span, other: Span) -> int:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


def entity(
    text: str, mentions: Sequence[Span], kind: str | None, references: Sequence[Span] = ()
) -> Json:
    """Its name is its first mention."""
    start, end = min(mentions)
    found = {"name": text[start:end], "type": kind, "mentions": offsets(mentions)}
    return {
        key: value for key, value in (found | {"references": offsets(references)}).items() if value
    }


def triple(head: int, tail: int, relation: str) -> Json:
    return {"head": head, "tail": tail, "relation": relation}


def names_only(
    key: str, text: str, names: Iterable[tuple[Span, str]], types: Sequence[str]
) -> Json:
    """A record that labels every name of `types`, and neither their grouping nor relations."""
    same: dict[tuple[str, str], list[Span]] = {}
    for (start, end), kind in names:
        same.setdefault((text[start:end], kind), []).append((start, end))
    return {
        "id": key,
        "text": text,
        "entities": [entity(text, spans, kind) for (_, kind), spans in same.items()],
        "relations": [],
        "labelled": {"types": list(types), "relations": [], "grouping": False},
    }


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def read_lines(path: Path) -> Iterator[Any]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def write_lines(path: Path, records: Iterable[Json]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    with partial.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    partial.replace(path)


def remembered(
    path: Path, texts: Sequence[str], label: Callable[[list[str]], Iterable[Any]]
) -> dict[str, Any]:
    """A slow model's result for each text. `path` keeps them, so that a run can be resumed."""
    known = dict(read_lines(path)) if path.exists() else {}
    if missing := [text for text in dict.fromkeys(texts) if text not in known]:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", buffering=1) as file:
            for text, result in zip(missing, label(missing), strict=True):
                file.write(json.dumps([text, result]) + "\n")
                known[text] = result
    return known
