"""Marks a result against the labels that its input had."""

from collections.abc import Mapping, Sequence
from typing import Any

from erica_plugins.document import Document
from erica_plugins.relations.evaluation.scoring import Fact, gold_evidence


def compared(
    result: dict[str, Any], gold: Document, matches: Sequence[int | None], names: Mapping[str, str]
) -> dict[str, Any]:
    """Each triple gets `correct`, and `missed` lists the other labels.

    `matches` has the gold entity for each of the result's. A label is credited once.
    """
    missing = gold_evidence(gold)
    relations = []
    for triple in result["relations"]:
        fact: Any = matches[triple["head"]], matches[triple["tail"]], triple["relation"]
        relations.append(triple | {"correct": missing.pop(fact, None) is not None})
    found = {match: index for index, match in reversed(list(enumerate(matches)))}
    entities = gold.entities or ()

    def missed(fact: Fact, evidence: set[int]) -> dict[str, Any]:
        return {
            "head": found.get(fact.head),
            "tail": found.get(fact.tail),
            "head_name": entities[fact.head].name,
            "tail_name": entities[fact.tail].name,
            "relation": fact.relation,
            "name": names.get(fact.relation, fact.relation),
            "evidence": sorted(evidence),
        }

    return result | {"relations": relations, "missed": [missed(*pair) for pair in missing.items()]}
