"""Reads WikiHop's questions, standard or masked, and finds the candidates in their supports."""

import re
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Annotated

from allennlp.data import DatasetReader
from overrides import overrides
from pydantic import Field

from erica_plugins.document import Entity, Mention
from erica_plugins.errors import InputError, located
from erica_plugins.formats.records import Record
from erica_plugins.modeling.examples.example import Example
from erica_plugins.modeling.examples.reader import TaskReader
from erica_plugins.text.blanks import without_blanks
from erica_plugins.text.segmentation import check_text, from_text

MAX_CANDIDATES = 1000
MAX_QUERY_CHARACTERS = 1000
_BETWEEN_SUPPORTS = "\n\n"
_TOKEN = re.compile(r"\w+|\S")


@dataclass(frozen=True, kw_only=True)
class Question(Example):
    """The document is all the supports, with an entity for each candidate. `gold` indexes those."""

    query: str
    support_starts: list[int]


class _Question(Record):
    query: Annotated[str, Field(max_length=MAX_QUERY_CHARACTERS)]
    supports: list[str]
    candidates: Annotated[list[str], Field(min_length=1, max_length=MAX_CANDIDATES)]
    answer: str | None = None
    id: object = None


@DatasetReader.register("wikihop")
class WikihopReader(TaskReader):
    gold_field = "answer"

    @overrides
    def parse(self, record: object) -> Example:
        parsed = _Question.parse(record)
        text = _BETWEEN_SUPPORTS.join(parsed.supports)
        with located("query"):
            check_text(parsed.query)
        with located("supports"):
            check_text(text)
        starts = [0, *accumulate(len(s) + len(_BETWEEN_SUPPORTS) for s in parsed.supports)][:-1]
        candidates: dict[str, Entity] = {}
        for index, name in enumerate(parsed.candidates):
            if not without_blanks(name):
                raise InputError(f"candidates[{index}]: is blank")
            pattern = _pattern(name)
            mentions = tuple(
                Mention(start + match.start(), start + match.end())
                for start, support in zip(starts, parsed.supports, strict=True)
                for match in pattern.finditer(support)
            )
            candidates.setdefault(_key(name), Entity(name, mentions))
        if parsed.answer is not None and _key(parsed.answer) not in candidates:
            raise InputError(f"answer: {parsed.answer!r} is not one of the candidates")
        entities = tuple(candidates.values())
        document = from_text(text, [edge for e in entities for m in e.mentions for edge in m])
        return Question(
            document=replace(document, entities=entities, id=parsed.id),
            gold=None if parsed.answer is None else list(candidates).index(_key(parsed.answer)),
            query=parsed.query,
            support_starts=starts,
        )


def _key(candidate: str) -> str:
    return " ".join(candidate.casefold().split())


def _pattern(candidate: str) -> re.Pattern[str]:
    """Whole words in any letter case. Candidates are tokenised, so marks may have spaces or not."""
    tokens = (
        rf"\b{t}\b" if re.match(r"\w", t) else re.escape(t) for t in _TOKEN.findall(candidate)
    )
    return re.compile(r"\s*".join(tokens), re.IGNORECASE)
