"""Runs one function on many shards: in this process, in local processes, or on Ray Data."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Any, Protocol

from erica_plugins.errors import InputError

Task = Callable[[int], None]

# Each worker holds a pipeline of its own, so a large machine's cores could exhaust its memory.
_MAX_DEFAULT_WORKERS = 8


class Runner(Protocol):
    def __call__(self, task: Task, indexes: Sequence[int]) -> Iterator[None]:
        """Yields once for each finished index."""


@dataclass(frozen=True)
class LocalRunner:
    workers: int | None = None

    def __post_init__(self) -> None:
        _check_workers(self.workers)

    def __call__(self, task: Task, indexes: Sequence[int]) -> Iterator[None]:
        workers = min(self.workers or min(os.cpu_count() or 1, _MAX_DEFAULT_WORKERS), len(indexes))
        if workers <= 1:
            yield from map(task, indexes)
            return
        # A fork would copy the locks of DuckDB's and torch's threads.
        with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
            try:
                yield from pool.map(task, indexes)
            except BrokenProcessPool:
                raise OSError(
                    "a worker was killed, perhaps for lack of memory; "
                    "run the command again with fewer --workers"
                ) from None


@dataclass(frozen=True)
class RayRunner:
    """Uses the cluster that Ray finds, as through `RAY_ADDRESS`, or else starts a local one."""

    workers: int | None = None

    def __post_init__(self) -> None:
        _check_workers(self.workers)
        try:
            import ray.data  # noqa: F401
        except ImportError:
            raise InputError("--ray needs Ray Data: pip install 'ray[data]'") from None

    def __call__(self, task: Task, indexes: Sequence[int]) -> Iterator[None]:
        import ray
        import ray.data

        if not indexes:
            return
        if not ray.is_initialized():
            ray.init(include_dashboard=False, log_to_driver=False)

        def run(row: dict[str, Any]) -> dict[str, str]:
            # Ray would wrap the message in its own exception and a traceback.
            try:
                task(int(row["item"]))
            except (InputError, OSError) as error:
                return {"error": str(error)}
            return {"error": ""}

        dataset = ray.data.from_items(list(indexes), override_num_blocks=len(indexes))
        for row in dataset.map(run, compute=ray.data.TaskPoolStrategy(self.workers)).iter_rows():
            if row["error"]:
                raise InputError(row["error"])
            yield None


def _check_workers(workers: int | None) -> None:
    if workers is not None and workers < 1:
        raise InputError(f"--workers: {workers} is less than 1")
