"""Documents a second and peak memory, from text to JSON, beside the bare fp32 PyTorch encoder.

    python benchmarks/speed.py data/redocred/dev.json
    python benchmarks/speed.py data/redocred/dev.json --archive pretrained:coref
    python benchmarks/speed.py data/redocred/dev.json --encoder google-bert/bert-base-uncased
    python benchmarks/speed.py data/redocred/dev.json --paths int8 extract extract-base

The bare encoder gets word pieces, one document at a time, with no padding. Each path has a process
of its own, and they take turns, so that a busy machine slows all alike. With `--encoder` the heads
are untrained, so they get the file's entities, and the pruner drops no pair. `extract`
is the command's own run, from a file to a file, with the bundled models already loaded;
`extract-base` has those of the base size.
"""

import argparse
import json
import multiprocessing
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from functools import cache, partial
from io import StringIO
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from allennlp.models import Model, load_archive
from allennlp.predictors import Predictor
from memory import peak_megabytes
from more_itertools import chunked

from erica_plugins.encoding.loading import load_pretrained, longest_input
from erica_plugins.export.choice import writer_for
from erica_plugins.extraction.extractor import Settings
from erica_plugins.extraction.job import Job
from erica_plugins.extraction.run import extract
from erica_plugins.formats.document_json import to_json
from erica_plugins.formats.documents import read_documents
from erica_plugins.pretrained import OF_SIZE, archive_for

BARE = "the bare encoder"
SIZES = {"extract": "small", "extract-base": "base"}
PATHS = {
    "pytorch": {"tuned": False},
    "onnx": {"reduced_precision": False},
    "int8": {"reduced_precision": True},
}
WARM_UP = 4  # Enough documents to start both of the predictor's workers.
Records = list[dict[str, Any]]


@cache
def runner(path: str, archive: str, encoder: str | None) -> Callable[[Records], Callable[[], Any]]:
    """Gives the work to time, for a batch."""
    if path == BARE:
        model, tokenizer = load_pretrained(encoder or "sentence-transformers/all-MiniLM-L6-v2")

        def prepare(records: Records) -> Callable[[], Any]:
            texts = (tokenizer(r["text"], return_tensors="pt").input_ids for r in records)
            windows = [window for ids in texts for window in ids.split(longest_input(model), 1)]
            return torch.no_grad()(lambda: [model(ids) for ids in windows])

        return prepare
    if path in SIZES:
        return lambda records: partial(run_extract, records, SIZES[path])
    loaded = load_archive(
        archive, overrides={f"model.encoder.{k}": v for k, v in PATHS[path].items()}
    )
    if encoder:
        settings = loaded.config.duplicate()["model"]
        settings["encoder"]["model_name"] = encoder
        settings.pop("pretrained_file", None)
        loaded = loaded._replace(model=Model.from_params(settings, vocab=loaded.model.vocab))
    predictor = Predictor.from_archive(loaded)
    return lambda records: lambda: json.dumps(predictor.predict_batch_json(records))


def run_extract(records: Records, size: str) -> None:
    job = Job(
        Settings(archive_for("relations", OF_SIZE, size), archive_for("coref", OF_SIZE, size))
    )
    with TemporaryDirectory() as folder, redirect_stderr(StringIO()):
        source, output = Path(folder, "texts.jsonl"), f"{folder}/graph.jsonl"
        source.write_text("".join(json.dumps(record) + "\n" for record in records))
        extract([str(source)], job, writer_for(None, output), output)


def measure(records: Records, *settings: Any) -> dict[str, float]:
    work = runner(*settings)(records)
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents")
    parser.add_argument("--archive", default="pretrained:relations")
    parser.add_argument("--encoder")
    parser.add_argument("--count", type=int, default=96)
    parser.add_argument("--batch-size", type=int, default=16)
    parser.add_argument("--paths", nargs="+", choices=[*PATHS, *SIZES], default=list(PATHS))
    args = parser.parse_args()
    keys = ["text", "entities"] if args.encoder else ["text"]
    documents = (to_json(document) for _, document in read_documents(args.documents))
    records = [{key: d[key] for key in keys} for d in islice(documents, args.count + WARM_UP)]
    records, warm_up = records[:-WARM_UP], records[-WARM_UP:]
    context = multiprocessing.get_context("spawn")
    pools = {path: ProcessPoolExecutor(1, context) for path in (BARE, *args.paths)}
    seconds: dict[str, Counter[str]] = {path: Counter() for path in pools}
    for turn, batch in enumerate([warm_up, *chunked(records, args.batch_size)]):
        for path, pool in pools.items():
            taken = pool.submit(measure, batch, path, args.archive, args.encoder).result()
            if turn:  # The first loads and warms up.
                seconds[path].update(taken)
    print(f"{len(records)} documents; threads: {torch.get_num_threads()}\n")
    print("| Path | Documents a second | Time | CPU time | Peak MB |\n|---|---|---|---|---|")
    for path, pool in pools.items():
        wall, cpu = (seconds[path][kind] / seconds[BARE][kind] for kind in ("wall", "cpu"))
        rate, peak = len(records) / seconds[path]["wall"], pool.submit(peak_megabytes).result()
        print(f"| {path} | {rate:.1f} | {wall:.2f} | {cpu:.2f} | {peak:,} |")


if __name__ == "__main__":
    main()
