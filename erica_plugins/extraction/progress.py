"""Finished batches on disk, so that a killed run goes on where it stopped."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from erica_plugins.archives import packing
from erica_plugins.errors import InputError
from erica_plugins.extraction.job import Job, Outcome
from erica_plugins.files import replacing
from erica_plugins.formats.sources import Source

_FORMAT_VERSION = 1
_LOCK = ".extract.lock"
_OUR_FILE = re.compile(r"[0-9a-f]{64}\.done|\d+\.waiting")
_OUR_DRAFTS = ".draft-*"


@dataclass(frozen=True)
class Progress:
    """A batch's file is named by a digest of its records and of the recipe, so none is stale."""

    folder: Path
    job: Job
    recipe: str

    def key(self, batch: Sequence[Source]) -> str:
        return hashlib.sha256(json.dumps([self.recipe, batch]).encode()).hexdigest()

    def is_done(self, key: str) -> bool:
        try:
            return bool(self.outcomes(key))
        except (FileNotFoundError, ValueError):  # A power cut can leave a file empty or cut off.
            return False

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


def unfinished_folder(output: str) -> Path:
    """Beside the file or folder itself, however it is spelt."""
    return Path(f"{os.path.realpath(output)}.unfinished")


@contextmanager
def claimed(output: str) -> Iterator[Path]:
    """Yields the folder for a run's progress, and keeps other runs with that output away."""
    folder = unfinished_folder(output)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file, and the run needs the name for a folder")
    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{output}: another run is writing it; wait, or choose another") from None
    try:
        yield folder
        for file in folder.iterdir():
            if _OUR_FILE.fullmatch(file.name):
                file.unlink()
        for draft in folder.glob(_OUR_DRAFTS):
            if draft.is_dir() and all(_OUR_FILE.fullmatch(file.name) for file in draft.iterdir()):
                shutil.rmtree(draft)
    finally:
        # While it is held, so that it is never another run's. Windows removes it on release.
        with suppress(OSError):
            (folder / _LOCK).unlink()
        lock.release()
        with suppress(OSError):
            folder.rmdir()


def recipe_of(job: Job) -> str:
    """Everything but the input that a result depends on."""
    models = (packing.locate(m) for m in (job.settings.model, job.settings.coref_model) if m)
    paths = [Path(path) for path in (*models, job.kb, job.settings.encoder) if path]
    files = [file for path in paths for file in (path, *sorted(path.glob("*"))) if file.is_file()]
    stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return json.dumps([_FORMAT_VERSION, version("erica-plugins"), asdict(job), stamps])
