"""Time and peak memory of coreference on one document: ours, AllenNLP's own, and the bare encoder.

    python benchmarks/coref_speed.py data/litbank/dev

Each runs in a new process, on the first 2,000 words of the first document that has so many. The
stock model is untrained, which changes neither its time nor its memory.
"""

import argparse
import json
import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from statistics import median

from memory import peak_megabytes

from erica_plugins.formats.coref_files import read_listings

STOCK_CONFIG = "training_configs/coref_stock.jsonnet"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

Sentences = list[list[str]]
Job = Callable[[], object]


def ours(sentences: Sentences) -> Job:
    """From the record to the whole output, rewriting included."""
    from allennlp.predictors import Predictor

    predictor = Predictor.from_path("pretrained:coref")
    return lambda: predictor.predict_json({"sentences": sentences})


def stock(sentences: Sentences) -> Job:
    from allennlp.common import Params
    from allennlp.data import DatasetReader, Vocabulary
    from allennlp.models import Model

    config = Params.from_file(STOCK_CONFIG)
    reader = DatasetReader.from_params(config["dataset_reader"])
    model = Model.from_params(config["model"], vocab=Vocabulary()).eval()
    return lambda: model.forward_on_instance(reader.text_to_instance(sentences))


def encoder(sentences: Sentences) -> Job:
    """The transformer alone, on pieces that are ready, in windows of 512 that do not overlap."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(ENCODER).eval()
    ids = AutoTokenizer.from_pretrained(ENCODER)(" ".join(chain(*sentences)), verbose=False)
    windows = torch.tensor([ids["input_ids"]]).split(512, dim=1)
    return torch.no_grad()(lambda: [model(window) for window in windows])


def measure(
    build: Callable[[Sentences], Job], sentences: Sentences, repeats: int
) -> dict[str, float]:
    job = build(sentences)
    job()
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - start)
    peak = peak_megabytes()
    return {"seconds": round(median(seconds), 3), "peak_mb": peak}


def first_words(path: str, count: int) -> Sentences:
    document = next(d for _, d, *_ in read_listings(path) if len(d.words) >= count)
    words = document.word_texts()[:count]
    return [part for s in document.sentences if (part := words[slice(*document.word_range(s))])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents")
    parser.add_argument("--words", type=int, default=2000)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    sentences = first_words(args.documents, args.words)
    runs = {}
    for build in (encoder, ours, stock):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            runs[build.__name__] = pool.submit(measure, build, sentences, args.repeats).result()
    ratios = {
        "stock_time_over_ours": runs["stock"]["seconds"] / runs["ours"]["seconds"],
        "our_memory_over_stock": runs["ours"]["peak_mb"] / runs["stock"]["peak_mb"],
        "our_time_over_encoder": runs["ours"]["seconds"] / runs["encoder"]["seconds"],
    }
    print(json.dumps(runs | {name: round(r, 2) for name, r in ratios.items()}, indent=2))


if __name__ == "__main__":
    main()
