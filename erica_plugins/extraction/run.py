"""Takes files through a job, and hands the results to a writer in the order of the input."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from more_itertools import constrained_batches
from tqdm import tqdm

from erica_plugins.errors import InputError
from erica_plugins.export.writer import Writer
from erica_plugins.extraction.job import Job, Outcome, extractor_for
from erica_plugins.extraction.progress import Progress, recipe_of
from erica_plugins.formats.sources import Source, files_in, read_sources
from erica_plugins.knowledge.kb.base import KnowledgeBase
from erica_plugins.parallel.overlap import overlapped
from erica_plugins.parallel.runners import Runner

_BATCH_CHARACTERS = 30_000
_BATCH_RECORDS = 16

Batch = Sequence[Source]


@dataclass
class Tally:
    documents: int = 0
    triples: int = 0
    problems: int = 0


def extract(
    paths: Sequence[str], job: Job, writer: Writer, output: str | None, runner: Runner | None = None
) -> Tally:
    """With no `output`, results stream to standard output, and a killed run starts again."""
    writer.check(output)
    is_stored = output is not None and not (Path(output).is_char_device() or Path(output).is_fifo())
    unfinished = Path(f"{output}.unfinished").absolute()
    files = files_in(paths, [Path(output), unfinished] if output else [])
    if output and Path(output).resolve() in {Path(file).resolve() for file in files}:
        raise InputError(f"{output}: is also an input, and would be overwritten")
    if job.kb:
        KnowledgeBase(job.kb).close()
    extractor_for(job.settings)  # A bad model fails here, and not once for each record.
    sources = chain.from_iterable(map(read_sources, files))
    batches = constrained_batches(
        sources, _BATCH_CHARACTERS, _BATCH_RECORDS, get_len=_characters, strict=False
    )
    tally = Tally()
    with ExitStack() as stack:
        bar = stack.enter_context(tqdm(desc="extracting", unit=" documents", mininterval=_pause()))
        outcomes: Iterable[list[Outcome]]
        if is_stored or runner:
            folder = unfinished if is_stored else Path(stack.enter_context(TemporaryDirectory()))
            folder.mkdir(exist_ok=True)
            progress = Progress(folder, job, recipe_of(job))
            keys = (
                _on_workers(batches, progress, runner, bar)
                if runner
                else _here(batches, progress, bar)
            )
            outcomes = map(progress.outcomes, keys)
        else:
            outcomes = _streamed(batches, job, bar)
        results = _results(chain.from_iterable(outcomes), tally)
        # With no result at all, an earlier output stays as it was.
        if first := next(results, None):
            writer.write(chain([first], results), output)
    if is_stored:
        shutil.rmtree(unfinished)
    return tally


def _here(batches: Iterable[Batch], progress: Progress, bar: tqdm) -> list[str]:
    keys = []
    for key, size in overlapped(lambda batch: (progress.finish(batch), len(batch)), batches):
        keys.append(key)
        bar.update(size)
    return keys


def _on_workers(
    batches: Iterable[Batch], progress: Progress, runner: Runner, bar: tqdm
) -> list[str]:
    keys, sizes = [], {}
    for number, batch in enumerate(batches):
        keys.append(progress.key(batch))
        if not progress.is_done(keys[-1]):
            progress.leave_for_workers(number, batch)
            sizes[number] = len(batch)
    bar.reset(sum(sizes.values()))
    for _, size in zip(runner(progress.finish_waiting, list(sizes)), sizes.values(), strict=True):
        bar.update(size)
    return keys


def _streamed(batches: Iterable[Batch], job: Job, bar: tqdm) -> Iterator[list[Outcome]]:
    for outcomes in overlapped(job, batches):
        bar.update(len(outcomes))
        yield outcomes


def _results(outcomes: Iterable[Outcome], tally: Tally) -> Iterator[dict[str, Any]]:
    for outcome in outcomes:
        if isinstance(outcome, str):
            tally.problems += 1
            tqdm.write(f"error: {outcome}", sys.stderr)
        else:
            tally.documents += 1
            tally.triples += len(outcome["relations"])
            yield outcome


def _characters(source: Source) -> int:
    text = source.record.get("text") if isinstance(source.record, dict) else None
    return len(text) if isinstance(text, str) else 0


def _pause() -> float:
    """Seconds between progress reports: a log file needs fewer than a terminal."""
    return 0.2 if sys.stderr.isatty() else 10
