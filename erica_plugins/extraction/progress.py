"""Finished batches on disk, so that a killed run goes on where it stopped."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from erica_plugins.archives import packing
from erica_plugins.extraction.job import Job, Outcome
from erica_plugins.files import replacing
from erica_plugins.formats.sources import Source

_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Progress:
    """A batch's file is named by a digest of its records and of the recipe, so none is stale."""

    folder: Path
    job: Job
    recipe: str

    def key(self, batch: Sequence[Source]) -> str:
        return hashlib.sha256(json.dumps([self.recipe, batch]).encode()).hexdigest()

    def is_done(self, key: str) -> bool:
        return (self.folder / f"{key}.done").exists()

    def outcomes(self, key: str) -> list[Outcome]:
        return json.loads((self.folder / f"{key}.done").read_bytes())

    def finish(self, batch: Sequence[Source]) -> str:
        if not self.is_done(key := self.key(batch)):
            self._write(f"{key}.done", self.job(batch))
        return key

    def leave_for_workers(self, number: int, batch: Sequence[Source]) -> None:
        self._write(f"{number}.waiting", batch)

    def finish_waiting(self, number: int) -> None:
        rows = json.loads((self.folder / f"{number}.waiting").read_bytes())
        self.finish([Source(*row) for row in rows])

    def _write(self, name: str, value: Any) -> None:
        with replacing(self.folder / name) as draft:
            draft.write_text(json.dumps(value))


def recipe_of(job: Job) -> str:
    """Everything but the input that a result depends on."""
    models = (packing.locate(m) for m in (job.settings.model, job.settings.coref_model) if m)
    paths = [Path(path) for path in (*models, job.kb, job.settings.encoder) if path]
    files = [file for path in paths for file in (path, *sorted(path.glob("*"))) if file.is_file()]
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return json.dumps([_FORMAT_VERSION, version("erica-plugins"), asdict(job), stamps])
