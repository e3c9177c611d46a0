"""Sets whose sentences each label one pair: FewRel, and CORE's relations of companies."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from recipes.relations.conventions import Capitals, Conventions, Neighbour
from recipes.relations.records import Json, entity, overlap, read_json, triple
from recipes.relations.typed_text import Span, typed

UNSEEN = frozenset({"P177", "P2094", "P641", "P59", "P413", "P412", "P410", "P921"})
"""Kept for testing on relations that no bundled model has learned."""

_MOST_OF_A_RELATION = 400
# Their tails are mostly common nouns, which would get false capitals and are no names.
_COMMON_TAILS = {"P31", "P39", "P136", "P140"}
_SMALL_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "at",
        "by",
        "da",
        "de",
        "del",
        "der",
        "for",
        "from",
        "in",
        "la",
        "of",
        "on",
        "the",
        "to",
        "van",
        "von",
    ]
)

_OWNERSHIP = ["P749", "P355", "P127"]
_CORE_FACTS = {
    "subsidiary_of": [Neighbour("P749", False), Neighbour("P355", True)],
    "acquired_by": [Neighbour("P127", False)],
    "brand_of": [Neighbour("P127", False)],
    "competitor_of": [],
    "collaboration": [],
    "client_of": [],
    "traded_on": [],
    "regulated_by": [],
}
_OWNED = [Neighbour("P749", False), Neighbour("P355", True), Neighbour("P127", False)]
_STANDS_FOR_A_COMPANY = re.compile(r"[Ii]ts?|[Tt]he (company|firm|group|bank|business|brand|chain)")


def pair_record(
    key: str,
    words: Sequence[str],
    ends: Sequence[Span],
    types: Sequence[str | None],
    true: Collection[Neighbour],
    unknown: Iterable[Neighbour],
) -> Json | None:
    """`ends` are the word ranges of the head and the tail. Both must be names, and apart."""
    text = typed([words])
    spans = [text.span(*end) for end in ends]
    names = [text.text[slice(*span)] for span in spans]
    if overlap(*spans) or names[0] == names[1] or any(name == name.lower() for name in names):
        return None
    return {
        "id": key,
        "text": text.text,
        "entities": [entity(text.text, [s], kind) for s, kind in zip(spans, types, strict=True)],
        "relations": _triples(true),
        "labelled": {
            "types": [],
            "pairs": [[0, 1], [1, 0]],
            "except": _triples(other for other in unknown if other not in true),
        },
    }


def _triples(neighbours: Iterable[Neighbour]) -> list[Json]:
    return [triple(int(n.reversed), int(not n.reversed), n.relation) for n in neighbours]


def read_fewrel(
    folder: Path, relations: Collection[str], conventions: Conventions, capitals: Capitals
) -> Iterator[Json]:
    sentences = (*cased_sentences(folder), *lowercased_sentences(folder, capitals))
    for number, (relation, words, ends) in enumerate(sentences):
        if relation in relations and relation not in UNSEEN | _COMMON_TAILS:
            types = [conventions.type_of_role(relation, role) for role in ("head", "tail")]
            true = sorted({Neighbour(relation, False), *conventions.implied(relation)})
            unknown = conventions.arguable(relation)
            if record := pair_record(f"{relation}:{number}", words, ends, types, true, unknown):
                yield record


def cased_sentences(folder: Path) -> Iterator[tuple[str, list[str], list[Span]]]:
    for relation, examples in read_json(folder / "seen_train.json").items():
        for example in examples[:_MOST_OF_A_RELATION]:
            places = [example[end][2][0] for end in "ht"]
            yield relation, example["tokens"], [(place[0], place[-1] + 1) for place in places]


def lowercased_sentences(
    folder: Path, capitals: Capitals, common_tails: Collection[str] = ()
) -> Iterator[tuple[str, list[str], list[Span]]]:
    """Heads and tails get capitals, apart from the tails of the relations `common_tails`."""
    ids = {name: key for key, (name, *_) in read_json(folder / "pid2name.json").items()}
    listed = (folder / "lowercased_relations.txt").read_text(encoding="utf-8").splitlines()
    for line in (folder / "lowercased_train.tsv").read_text(encoding="utf-8").strip().split("\n"):
        number, _, sentence, _, head, _, tail, *_ = line.split("\t")
        relation = ids[listed[int(number) - 1]]
        ends = [(int(place.split()[0]), int(place.split()[-1]) + 1) for place in (head, tail)]
        words = [capitals.usual(word) for word in sentence.split(" ")]
        for start, end in [(0, 1), *ends[: 1 if relation in common_tails else 2]]:
            for index in range(start, end):
                if index == start or words[index] not in _SMALL_WORDS:
                    words[index] = words[index][:1].upper() + words[index][1:]
        yield relation, words, ends


def read_core(path: Path) -> Iterator[Json]:
    for example in read_json(path):
        if (true := _CORE_FACTS.get(example["relation"])) is None:
            continue
        words, ends = with_company_named(example)
        ends = ends[::-1] if example["invert_relation"] else ends
        if all(_is_company_name(words[start:end]) for start, end in ends):
            # A client or a partner may be a person or a product.
            kind, unknown = ("ORG", _OWNED) if true else (None, [])
            if record := pair_record(example["id"], words, ends, [kind] * 2, true, unknown):
                record["labelled"]["relations"] = _OWNERSHIP
                yield record


def with_company_named(example: Json) -> tuple[list[str], list[Span]]:
    """A sentence is from its first company's article, and often calls that "it"."""
    words = list(example["context"])
    (start, end), other = ((example[f"{e}_start"], example[f"{e}_end"] + 1) for e in ("e1", "e2"))
    name = re.sub(r" \(.*", "", example["e1_name"]).split()
    if not _STANDS_FOR_A_COMPANY.fullmatch(" ".join(words[start:end])) or name[0] in words:
        return words, [(start, end), other]
    written = name + ["'s"] * (words[start].lower() == "its")
    words[start:end] = written
    shift = len(written) - (end - start) if other[0] >= end else 0
    return words, [(start, start + len(name)), (other[0] + shift, other[1] + shift)]


def _is_company_name(words: Sequence[str]) -> bool:
    if not words or re.fullmatch(r"(?i)its?|they|their|we|(the )?company", " ".join(words)):
        return False
    return all(re.search(r"[A-Z0-9]", word) and "’" not in word for word in (words[0], words[-1]))
