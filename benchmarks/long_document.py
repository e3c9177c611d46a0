"""Time and peak memory of relation extraction on one long text, beside the bare encoder's.

    python benchmarks/long_document.py data/redocred/dev.json

The text is the documents of the file, joined and cut to the given number of words.
"""

import argparse
import json
import time
from itertools import cycle, islice

import torch
from allennlp.predictors import Predictor
from memory import peak_megabytes

from erica_plugins.formats.documents import read_documents
from erica_plugins.text.segmentation import from_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents")
    parser.add_argument("--archive", default="pretrained:relations")
    parser.add_argument("--words", type=int, default=20_000)
    args = parser.parse_args()
    words = [
        word for _, document in read_documents(args.documents) for word in document.text.split()
    ]
    text = " ".join(islice(cycle(words), args.words))
    predictor = Predictor.from_path(args.archive)
    predictor.predict_json({"text": " ".join(words[:500])})

    document = from_text(text)
    start = time.process_time()
    with torch.no_grad():
        predictor._model.encoder.encode([document])  # type: ignore[operator, union-attr]
    encoder_seconds, encoder_peak = time.process_time() - start, peak_megabytes()
    start = time.process_time()
    output = predictor.predict_json({"text": text})
    seconds = time.process_time() - start
    report = {
        "words": args.words,
        "entities": len(output["entities"]),
        "relations": len(output["relations"]),
        "cpu_seconds": round(seconds, 1),
        "time_over_encoder": round(seconds / encoder_seconds, 2),
        "peak_mb": peak_megabytes(),
        "peak_over_encoder": round(peak_megabytes() / encoder_peak, 2),
    }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
