"""Public sets whose sentences each label one pair: FewRel, TekGen, CORE and SemEval."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from recipes.relations.conventions import Capitals, Conventions, Neighbour
from recipes.relations.pairs import cased_sentences, lowercased_sentences, with_company_named
from recipes.relations.records import Json, entity, overlap, read_json, read_lines, triple
from recipes.relations.typed_text import Span, typed
from recipes.schema.catalogue import Wikidata

_MOST_CHARACTERS = 260
# Their tails are mostly common nouns, which get no capitals.
_COMMON_TAILS = ("P31", "P39", "P101", "P105", "P106", "P135", "P136", "P1303")
_OWNERSHIP = {"core/acquired_by", "core/subsidiary_of", "core/brand_of", "core/shareholder_of"}
_SYMMETRIC = {"core/collaboration", "core/competitor_of", "core/merged_with"}


class Sentence(NamedTuple):
    text: str
    head: Span
    tail: Span
    relation: str | None


def _of_words(words: Sequence[str], ends: Iterable[Span], relation: str | None) -> Sentence:
    text = typed([words])
    head, tail = (text.span(*end) for end in ends)
    return Sentence(text.text, head, tail, relation)


def fewrel(folder: Path, capitals: Capitals) -> Iterator[Sentence]:
    lowercased = lowercased_sentences(folder, capitals, common_tails=_COMMON_TAILS)
    for relation, words, ends in (*cased_sentences(folder), *lowercased):
        yield _of_words(words, ends, relation)


def tekgen(folder: Path) -> Iterator[Sentence]:
    """It has no offsets, and a sentence that lacks a name seldom states the fact."""
    for path in sorted(folder.glob("data/wikidata_tekgen/*/*.jsonl")):
        for row in read_lines(path):
            names = (re.escape(row.get(key) or "\0") for key in ("sub_label", "obj_label"))
            head, tail = (re.search(rf"(?i)(?<!\w){name}(?!\w)", row["sent"]) for name in names)
            if head and tail:
                yield Sentence(row["sent"], head.span(), tail.span(), row["rel"])


def core(path: Path) -> Iterator[Sentence]:
    for example in read_json(path):
        words, ends = with_company_named(example)
        relation = None if example["relation"] == "undefined" else f"core/{example['relation']}"
        if all(start < end for start, end in ends):
            yield _of_words(words, ends[::-1] if example["invert_relation"] else ends, relation)


def semeval(path: Path) -> Iterator[Sentence]:
    """Message-Topic is left out: it is too like "main subject", which must stay unseen."""
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        line, label, *_ = block.split("\n")
        before, first, between, second, after = re.split("</?e[12]>", line.split("\t")[1][1:-1])
        start = len(before + first + between)
        ends = [(len(before), len(before + first)), (start, start + len(second))]
        head, tail = ends[::-1] if label.endswith("(e2,e1)") else ends
        if (name := label.partition("(")[0]) != "Message-Topic":
            relation = None if name == "Other" else f"semeval/{name}"
            yield Sentence(before + first + between + second + after, head, tail, relation)


def capped(sentences: Iterable[Sentence], each: int) -> list[Sentence]:
    """At most `each` short sentences of a relation, with the head and the tail apart."""
    counts: Counter[str | None] = Counter()
    kept = []
    for sentence in sentences:
        is_usable = len(sentence.text) <= _MOST_CHARACTERS and not overlap(*sentence[1:3])
        if is_usable and counts[sentence.relation] < each:
            counts[sentence.relation] += 1
            kept.append(sentence)
    return kept


def wikidata_records(
    sentences: Iterable[Sentence], wikidata: Wikidata, conventions: Conventions
) -> Iterator[Json]:
    """The set's other relations are false of a pair, unless they are known to go with its own."""
    sentences = [sentence for sentence in sentences if wikidata.allows(sentence.relation or "")]
    labels = {sentence.relation or "" for sentence in sentences}
    for sentence in sentences:
        key = sentence.relation or ""
        related = wikidata.inverses[key] | wikidata.overlaps[key]
        unknown = [Neighbour(other, back) for other in related for back in (False, True)]
        true = [Neighbour(key, False), *conventions.implied(key)]
        yield _record(sentence, labels, true, [*unknown, *conventions.arguable(key)])


def own_records(sentences: Sequence[Sentence]) -> Iterator[Json]:
    labels = {sentence.relation for sentence in sentences if sentence.relation}
    for sentence in sentences:
        key = sentence.relation
        true = [Neighbour(key, back) for back in {False, key in _SYMMETRIC}] if key else []
        others = _OWNERSHIP if key in _OWNERSHIP else ()
        # Of all these, only a shareholder is the owner and not the owned.
        owners = "core/shareholder_of"
        unknown = [Neighbour(other, (other == owners) != (key == owners)) for other in others]
        yield _record(sentence, labels, true, unknown)


def _record(
    sentence: Sentence,
    labels: Collection[str],
    true: Collection[Neighbour],
    unknown: Iterable[Neighbour],
) -> Json:
    def triples(neighbours: Iterable[Neighbour]) -> list[Json]:
        return [triple(int(back), int(not back), key) for key, back in sorted(set(neighbours))]

    return {
        "text": sentence.text,
        "entities": [entity(sentence.text, [span], None) for span in sentence[1:3]],
        "relations": triples(true),
        "labelled": {
            "types": [],
            "relations": sorted(labels),
            "except": triples(other for other in unknown if other not in true),
        },
    }
