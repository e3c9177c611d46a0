"""Sets that label names alone: Universal NER's English web text, and Few-NERD."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from more_itertools import chunked

from recipes.relations.conventions import Capitals, Conventions
from recipes.relations.records import SEED, Json, names_only, overlap
from recipes.relations.typed_text import Span, typed

_COMPLETE = ("PER", "ORG", "LOC")
_SENTENCES_TO_A_RECORD = 3
_SHARE_WITHOUT_NAMES = 0.1
_SPLIT_CLITIC = re.compile(r"(?i) (?=(n['’]?t|['’](s|re|ve|ll|d|m))\b)")
_FEWNERD_SENTENCES = 5000
_FEWNERD_TYPES = {
    "person": "PER",
    "organization": "ORG",
    "location": "LOC",
    "building": "LOC",
    "art": "MISC",
    "event": "MISC",
    "product": "MISC",
    "other-award": "MISC",
    "other-law": "MISC",
}


def read_uner(path: Path, conventions: Conventions) -> Iterator[Json]:
    chance = random.Random(SEED)
    for document in path.read_text(encoding="utf-8").split("# newdoc id = ")[1:]:
        key, _, body = document.partition("\n")
        for number, blocks in enumerate(
            chunked(body.strip().split("\n\n"), _SENTENCES_TO_A_RECORD)
        ):
            text, names = "", []
            for block in blocks:
                # A line with no full stop is a greeting, a heading or part of a signature.
                text += (" " if text[-1] in ".!?" else "\n") if text else ""
                sentence, found = _uner_sentence(block, conventions)
                names += [
                    ((start + len(text), end + len(text)), kind) for (start, end), kind in found
                ]
                text += sentence
            if names or chance.random() < _SHARE_WITHOUT_NAMES:
                yield names_only(f"{key}:{number}", text, names, _COMPLETE)


def _uner_sentence(block: str, conventions: Conventions) -> tuple[str, list[tuple[Span, str]]]:
    lines = block.split("\n")
    (text,) = (line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
    text = _SPLIT_CLITIC.sub("", text)
    tagged: list[tuple[Span, str]] = []
    end = 0
    for _, word, tag, *_ in (line.split("\t") for line in lines if not line.startswith("#")):
        if (start := text.find(word, end)) < 0:
            continue
        end = start + len(word)
        if tag.startswith("I-") and tagged:
            tagged[-1] = ((tagged[-1][0][0], end), tagged[-1][1])
        elif tag != "O" or (start and word.istitle()):
            tagged.append(((start, end), tag[2:]))
    names = []
    for span, kind in tagged:
        # DocRED has nationalities as places, and a country is a place even where it acts.
        if kind != "PER" and conventions.type_of_name(text[slice(*span)]) == "LOC":
            names.append((span, "LOC"))
        elif kind in _COMPLETE:
            names.append((span, kind))
    return text, names


def read_fewnerd(folder: Path, conventions: Conventions, capitals: Capitals) -> list[Json]:
    """Each file labels a few fine types, so only sentences with no other name in sight are kept."""
    records = {}
    for path in sorted(folder.glob("task_*/*.txt")):
        for number, block in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n")):
            words, tags = zip(*(line.split("\t") for line in block.split("\n")), strict=True)
            key = f"{path.parent.name}:{number}"
            if record := _fewnerd_record(key, words, tags, conventions, capitals):
                records[record["text"]] = record
    kept = list(records.values())
    return random.Random(SEED).sample(kept, min(len(kept), _FEWNERD_SENTENCES))


def _fewnerd_record(
    key: str,
    words: Sequence[str],
    tags: Sequence[str],
    conventions: Conventions,
    capitals: Capitals,
) -> Json | None:
    text = typed([words])
    names = []
    for tag, run in groupby(range(len(words)), key=tags.__getitem__):
        indexes = list(run)
        span = text.span(indexes[0], indexes[-1] + 1)
        kind = _FEWNERD_TYPES.get(tag) or _FEWNERD_TYPES.get(tag.partition("-")[0])
        if kind and re.fullmatch(r'[A-Z0-9][^,"()]*[\w.]', text.text[slice(*span)]):
            names.append((span, kind))
    if not names:
        return None
    for index, (word, span) in enumerate(zip(words, text.tokens, strict=True)):
        is_capital = (word if index else capitals.usual(word))[:1].isupper()
        if is_capital and not any(overlap(span, name) for name, _ in names):
            kind = conventions.type_of_name(word)
            if kind == "LOC" and not any(w[:1].isupper() for w in words[index + 1 : index + 2]):
                names.append((span, kind))
            elif kind != "TIME":
                return None
    return names_only(key, text.text, names, _COMPLETE)
