"""Finds everything that is wrong with files of labels, before a training run does."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from erica_plugins.document import Document
from erica_plugins.errors import listing_problems
from erica_plugins.formats.brat import brat_files, is_brat
from erica_plugins.formats.documents import LabelCheck, parse_document
from erica_plugins.formats.sources import Source, read_sources
from erica_plugins.modeling.field import UNTYPED
from erica_plugins.relations.entities.mentions import MAX_WIDTH
from erica_plugins.relations.pairs.nearby import MAX_DISTANCE, nearby_pairs


@dataclass
class Report:
    documents: int = 0
    problems: list[str] = field(default_factory=list)
    """These stop training."""
    warnings: list[str] = field(default_factory=list)
    """Labels that a model with the default settings cannot learn."""
    entity_types: Counter[str] = field(default_factory=Counter)
    relations: Counter[str] = field(default_factory=Counter)


def check_files(paths: Iterable[str]) -> Report:
    report, check = Report(), LabelCheck()
    for path in paths:
        before = report.documents, len(report.problems)
        for source in _sources(path, report.problems):
            if source.problem:
                report.problems.append(source.problem)
                continue
            report.documents += 1
            with listing_problems() as problems:
                document = parse_document(source.record)
                report.entity_types.update(e.type or UNTYPED for e in document.entities or ())
                report.relations.update(r.relation for r in document.relations or ())
                check(document)
                if not problems:
                    report.warnings += [f"{source.place}: {text}" for text in _warnings(document)]
            report.problems += [f"{source.place}: {problem}" for problem in problems]
        if before == (report.documents, len(report.problems)):
            report.problems.append(f"{path}: holds no documents")
    return report


def _sources(path: str, problems: list[str]) -> Iterator[Source]:
    if not is_brat(path):
        yield from read_sources(path, only_json=True)
        return
    for file in brat_files(path):
        with listing_problems() as found:
            sources = list(read_sources(str(file)))
        problems += [f"{file}: {problem}" for problem in found]
        yield from sources


def _warnings(document: Document) -> Iterator[str]:
    ranges = document.entity_ranges()
    for index, entity in enumerate(document.entities or ()):
        for mention, words in zip(entity.mentions, ranges[index], strict=True):
            named = f"entity {index}: the mention at {tuple(mention)}"
            if words.end - words.start > MAX_WIDTH:
                yield f"{named} has over {MAX_WIDTH} words, so it cannot be found in raw text"
            elif mention.end > document.sentences[document.sentence_index(mention)].end:
                yield f"{named} crosses the end of a sentence, so it cannot be found in raw text"
    near = set(map(tuple, nearby_pairs(ranges, MAX_DISTANCE).tolist()))
    seen: dict[tuple[int, int, str], int] = {}
    for index, r in enumerate(document.relations or ()):
        if (first := seen.setdefault((r.head, r.tail, r.relation), index)) != index:
            yield f"label {index}: repeats label {first}"
        elif r.head == r.tail:
            yield f"label {index}: its head is its tail"
        elif (r.head, r.tail) not in near:
            yield f"label {index}: its entities never come within {MAX_DISTANCE} words"
