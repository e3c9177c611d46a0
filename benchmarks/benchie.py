"""Scores the default open extractor on BenchIE, beside the systems whose output comes with it.

    python benchmarks/benchie.py data/benchie

An extraction is right if its slots equal those of any pattern of a fact. Precision is the facts
found, over those plus the extractions that match nothing.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from erica_plugins.text.openie.dependency_extractor import DependencyExtractor

Extractions = Mapping[int, Iterable[tuple[str, ...]]]
Facts = dict[int, list[list[re.Pattern[str]]]]


def pattern_of(line: str) -> re.Pattern[str]:
    """Words in square brackets are optional. It matches words that each end with a space."""
    parts = re.split(r"\[([^\[\]]*)\]", line)
    words = [re.escape("".join(f"{w} " for w in part.replace("]", "").split())) for part in parts]
    return re.compile("".join(f"(?:{w})?" if i % 2 else w for i, w in enumerate(words)))


def read_facts(path: Path) -> Facts:
    facts: Facts = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("sent_id:"):
            of_sentence = facts[int(line[8:].split()[0])] = []
        elif re.match(r"\d+ ?--> ?Cluster", line):
            of_sentence.append([])
        elif line.strip():
            of_sentence[-1].append(pattern_of(line))
    return facts


def score(facts: Facts, extractions: Extractions) -> dict[str, float]:
    found, wrong = set(), 0
    for sentence, of_sentence in facts.items():
        for slots in set(extractions.get(sentence, ())):
            text = " ".join(" --> ".join(slots).split()) + " "
            matches = (i for i, f in enumerate(of_sentence) if any(p.fullmatch(text) for p in f))
            if (index := next(matches, None)) is None:
                wrong += 1
            else:
                found.add((sentence, index))
    right, gold = len(found), sum(map(len, facts.values()))
    scores = right / max(1, right + wrong), right / gold, 2 * right / (right + wrong + gold)
    return dict(zip(("precision", "recall", "f1"), (round(s, 3) for s in scores), strict=True))


def rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line]


def our_extractions(folder: Path) -> Extractions:
    numbers, sentences = zip(*rows(folder / "sentences.txt"), strict=True)
    triples = DependencyExtractor().extract(sentences)
    return {int(n): [t[:3] for t in found] for n, found in zip(numbers, triples, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    facts, ours = read_facts(folder / "gold.txt"), our_extractions(folder)
    # The rules were developed on the sentences whose number is 1 more than a multiple of 4.
    held_out = {number: f for number, f in facts.items() if number % 4 != 1}
    report = {"ours": score(facts, ours), "ours, held out": score(held_out, ours)}
    for path in sorted(folder.glob("*_explicit.txt")):
        theirs = defaultdict(list)
        for number, *slots in rows(path):
            theirs[int(number)].append(tuple(slots))
        report[path.stem] = score(facts, theirs)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
