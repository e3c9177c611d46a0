"""What is done to one batch of records, in this process or on a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from erica_plugins.errors import InputError, located
from erica_plugins.extraction.comparison import compared
from erica_plugins.extraction.extractor import Extractor, Settings
from erica_plugins.extraction.linking import linked
from erica_plugins.extraction.reading import document_of
from erica_plugins.formats.results import to_result
from erica_plugins.formats.sources import Source
from erica_plugins.relations.evaluation.matching import match_by_mention

Outcome = dict[str, Any] | str
"""A document's result, or the problem with it."""

# A Ray worker keeps its models from one batch to the next.
extractor_for = lru_cache(maxsize=1)(Extractor)


@dataclass(frozen=True)
class Job:
    settings: Settings
    kb: str | None = None
    find_entities: bool = False
    mark_references: bool = False
    """Merging must not take a description for a name."""

    def __call__(self, sources: Sequence[Source]) -> list[Outcome]:
        extractor = extractor_for(self.settings)
        try:
            return self._outcomes(extractor, sources)
        except InputError as error:
            if len(sources) == 1:
                return [str(error)]
        half = len(sources) // 2
        return self(sources[:half]) + self(sources[half:])

    def _outcomes(self, extractor: Extractor, sources: Sequence[Source]) -> list[Outcome]:
        given = list(map(document_of, sources))
        with located(sources[0].place):
            inputs = [replace(d, entities=None) for d in given] if self.find_entities else given
            found = extractor.annotate(inputs)
        if self.kb:
            found = linked(found, self.kb)
        outcomes: list[Outcome] = []
        for gold, document in zip(given, found, strict=True):
            result = to_result(document, self.mark_references)
            if gold.relations is not None and all(r.score is None for r in gold.relations):
                matches: Sequence[int | None] = range(len(result["entities"]))
                if self.find_entities:
                    matches = match_by_mention(document.entities or (), gold.entities or ())
                result = compared(result, gold, matches, extractor.relation_names)
            outcomes.append(result)
        return outcomes
