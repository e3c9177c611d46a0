"""The development sets of the reading benchmark, as raw texts with their facts."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from more_itertools import chunked
from reading_scores import Case, Fact, Reading

from recipes.relations.docred import read_docred
from recipes.relations.knowledgenet_facts import PROPERTIES, has_only_names
from recipes.relations.records import Json, read_json, read_lines, spans_of
from recipes.relations.typed_text import typed

DOCUMENTS_TO_A_FILE = 25


def _readings(label: str, relations: Iterable[str], kind: str | None = None) -> tuple[Reading, ...]:
    return tuple(Reading(label, r.lstrip("~"), r.startswith("~"), kind) for r in relations)


_CONLL04 = (
    *_readings("Work_For", [*PROPERTIES["EMPLOYEE_OR_MEMBER_OF"].counts_as, "~P488"]),
    *_readings("OrgBased_In", ["P159"]),
    *_readings("OrgBased_In", ["P131", "P17"], "ORG"),
    *_readings("Located_In", ["P131", "P17", "P1376", "~P150"], "LOC"),
)


def knowledgenet_cases(path: Path) -> list[Case]:
    """A row labels one property. Rows with a pronoun for an argument are left out."""
    cases = []
    for row in filter(has_only_names, read_lines(path)):
        name = row["property"]
        pairs = (spans_of([fact["subject"], fact["object"]]) for fact in row["facts"])
        facts = dict.fromkeys(Fact((subject,), (target,), (name,)) for subject, target in pairs)
        cases.append(Case(row["text"], tuple(facts), _readings(name, PROPERTIES[name].counts_as)))
    return cases


def conll04_cases(path: Path) -> list[Case]:
    """Three of its five relations have counterparts among ours."""
    labels = {reading.label for reading in _CONLL04}
    cases = []
    for sentence in read_json(path):
        text = typed([sentence["tokens"]])
        facts = tuple(
            Fact((text.span(*ends[:2]),), (text.span(*ends[2:]),), (label,))
            for *ends, label in sentence["relations"]
            if label in labels
        )
        cases.append(Case(text.text, facts, _CONLL04))
    return cases


def redocred_cases(path: Path) -> list[Case]:
    return [
        Case(record["text"], tuple(_fact(record, r, [r["relation"]]) for r in record["relations"]))
        for record in read_docred(path)
    ]


def written_cases(path: Path) -> list[Case]:
    return [written_case(record) for record in read_lines(path)]


def written_case(record: Json) -> Case:
    """A record of `recipes.relations.written`."""
    stated, unstated = (
        tuple(_fact(record, fact, fact["relations"]) for fact in record[key])
        for key in ("stated", "unstated")
    )
    return Case(record["text"], stated, unstated=unstated, kind=record["kind"])


def short_cases(path: Path) -> list[Case]:
    """Rows of `kind`, `text`, `stated` and `unstated`. Facts read `head|P108 P463|tail;...`."""

    def facts(cell: str, text: str) -> tuple[Fact, ...]:
        def places(name: str) -> tuple[tuple[int, int], ...]:
            return tuple(match.span() for match in re.finditer(re.escape(name), text))

        parts = (fact.strip().split("|") for fact in cell.split(";") if fact.strip())
        return tuple(Fact(places(h), places(t), tuple(labels.split())) for h, labels, t in parts)

    lines = path.read_text(encoding="utf-8").splitlines()
    rows = csv.reader(lines[1:], delimiter="\t", quoting=csv.QUOTE_NONE)
    cells = ([cell.replace("\\n", "\n") for cell in row] for row in rows)
    return [
        Case(text, facts(stated, text), unstated=facts(unstated, text), kind=kind)
        for kind, text, stated, unstated in cells
    ]


def joined(cases: Sequence[Case], joiner: str = "\n\n") -> list[Case]:
    files = []
    for group in chunked(cases, DOCUMENTS_TO_A_FILE):
        facts, offset = [], 0
        for case in group:
            for fact in case.facts:
                subject, target = (
                    tuple((start + offset, end + offset) for start, end in spans)
                    for spans in (fact.subject, fact.object)
                )
                facts.append(Fact(subject, target, fact.labels))
            offset += len(case.text) + len(joiner)
        files.append(Case(joiner.join(case.text for case in group), tuple(facts)))
    return files


def _fact(record: Json, ends: Json, labels: Iterable[str]) -> Fact:
    head, tail = (spans_of(record["entities"][ends[end]]["mentions"]) for end in ("head", "tail"))
    return Fact(tuple(head), tuple(tail), tuple(labels))
