"""Takes files through a job, and hands the results to a writer in the order of the input."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from more_itertools import constrained_batches, peekable
from tqdm import tqdm

from erica_plugins.export.html import HtmlView
from erica_plugins.export.writer import Writer, check_parent
from erica_plugins.extraction.job import Job, Outcome, extractor_for
from erica_plugins.extraction.merger import Merger
from erica_plugins.extraction.own_files import input_files
from erica_plugins.extraction.progress import Progress, claimed, recipe_of
from erica_plugins.formats.results import Result
from erica_plugins.formats.sources import Columns, Source, read_sources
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
    paths: Sequence[str],
    job: Job,
    writer: Writer,
    output: str | None,
    runner: Runner | None = None,
    columns: Columns = Columns(),  # noqa: B008
    merger: Merger | None = None,
) -> Tally:
    """With no `output`, results stream to standard output, and a killed run starts again."""
    is_stored = output is not None and not (Path(output).is_char_device() or Path(output).is_fifo())
    check_parent(output)
    tally = Tally()
    with ExitStack() as stack:
        folder = stack.enter_context(claimed(str(output))) if is_stored else None
        writer.check(output)
        aliases, schema = merger.aliases_file if merger else None, job.settings.schema
        files = input_files(paths, writer, output, aliases, schema.source if schema else None)
        if job.kb:
            KnowledgeBase(job.kb).close()
        # A bad model fails here, and not once for each record.
        threshold = extractor_for(job.settings).threshold
        if isinstance(writer, HtmlView):
            writer.threshold = threshold
        sources: Iterable[Source]
        sources = chain.from_iterable(read_sources(file, columns=columns) for file in files)
        if merger:
            sources = merger.new_sources(sources, recipe_of(job), writer, output)
        batches = constrained_batches(
            sources, _BATCH_CHARACTERS, _BATCH_RECORDS, get_len=_characters, strict=False
        )
        bar = stack.enter_context(tqdm(desc="extracting", unit=" documents", mininterval=_pause()))
        outcomes: Iterable[list[Outcome]]
        if folder or runner:
            folder = folder or Path(stack.enter_context(TemporaryDirectory()))
            progress = Progress(folder, job, recipe_of(job))
            keys = (
                _on_workers(batches, progress, runner, bar)
                if runner
                else _here(batches, progress, bar)
            )
            outcomes = map(progress.outcomes, keys)
        else:
            outcomes = _streamed(batches, job, bar)
        numbered = peekable(_results(chain.from_iterable(outcomes), tally))
        # With no result at all, an earlier output stays as it was.
        if merger and (numbered or merger.unchanged):
            merger.write(numbered, writer, output)
        elif numbered:
            writer.write((result for _, result in numbered), output)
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


def _results(outcomes: Iterable[Outcome], tally: Tally) -> Iterator[tuple[int, Result]]:
    """Each comes after the number of its source."""
    for number, outcome in enumerate(outcomes):
        if isinstance(outcome, str):
            tally.problems += 1
            tqdm.write(f"error: {outcome}", sys.stderr)
        else:
            tally.documents += 1
            tally.triples += len(outcome["relations"])
            yield number, outcome


def _characters(source: Source) -> int:
    text = source.record.get("text") if isinstance(source.record, dict) else None
    return len(text) if isinstance(text, str) else 0


def _pause() -> float:
    """Seconds between progress reports: a log file needs fewer than a terminal."""
    return 0.2 if sys.stderr.isatty() else 10
