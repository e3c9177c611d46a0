"""Resolves a whole book and its first tenth, and shows how whole each frequent name's cluster is.

python benchmarks/coref_book.py data/litbank/book.txt
"""

import argparse
import json
import time
from collections import Counter
from typing import Any

from allennlp.predictors import Predictor
from memory import peak_megabytes

from erica_plugins.files import open_text

CLUSTERS_SHOWN = 12


def timed(predictor: Predictor, text: str, scheme: str) -> tuple[dict[str, Any], float]:
    start = time.process_time()
    output = predictor.predict_json({"text": text, "scheme": scheme})
    return output, time.process_time() - start


def largest_clusters(entities: list[dict[str, Any]]) -> list[str]:
    """Each one's size, and what share it has of the mentions spelt like its commonest names."""
    spellings = [Counter(" ".join(m["text"].split()) for m in e["mentions"]) for e in entities]
    everywhere: Counter[str] = Counter()
    for counts in spellings:
        everywhere.update(counts)
    lines = []
    for counts in sorted(spellings, key=lambda counts: -counts.total())[:CLUSTERS_SHOWN]:
        names = [
            f"{text} {count}/{everywhere[text]}"
            for text, count in counts.most_common()
            if text.istitle() and text.lower() not in everywhere and text != "I"
        ]
        lines.append(f"{counts.total()} mentions: {', '.join(names[:4])}")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book")
    parser.add_argument("--archive", default="pretrained:coref")
    parser.add_argument("--scheme", default="litbank")
    args = parser.parse_args()
    with open_text(args.book) as file:
        text = file.read()
    predictor = Predictor.from_path(args.archive)
    tenth = text[: len(text) // 10]
    timed(predictor, tenth[:10_000], args.scheme)
    _, before = timed(predictor, tenth, args.scheme)
    output, seconds = timed(predictor, text, args.scheme)
    _, after = timed(predictor, tenth, args.scheme)
    report = {
        "words": len(text.split()),
        "cpu_seconds": round(seconds, 1),
        "time_over_first_tenth": round(2 * seconds / (before + after), 1),
        "peak_mb": peak_megabytes(),
        "largest_clusters": largest_clusters(output["entities"]),
    }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
