"""Runs one function on many shards: in this process, in local processes, or on Ray Data."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Protocol
from unittest.mock import patch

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
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(workers, context, _end_with_the_parent) as pool:
            try:
                yield from pool.map(task, indexes)
            except BrokenProcessPool:
                raise OSError(
                    "a worker was killed, perhaps for lack of memory; "
                    "run the command again with fewer --workers"
                ) from None


@dataclass(frozen=True)
class RayRunner:
    """Workers open the knowledge base and the corpus by path, so nodes must share those.

    With `use_gpu`, each worker has a GPU of its own, which it knows as device 0.
    """

    workers: int | None = None
    use_gpu: bool = False

    def __post_init__(self) -> None:
        _check_workers(self.workers)
        if not find_spec("ray") or not find_spec("pyarrow"):
            raise InputError("--ray needs Ray Data: pip install 'ray[data]'")

    def __call__(self, task: Task, indexes: Sequence[int]) -> Iterator[None]:
        if not indexes:
            return
        connect_to_ray(self.workers)
        import ray.data

        def run(row: dict[str, Any]) -> dict[str, str]:
            # Ray would wrap the message in its own exception and a traceback.
            try:
                task(int(row["item"]))
            except (InputError, OSError) as error:
                return {"error": str(error)}
            return {"error": ""}

        class Worker:
            """An actor keeps its model. Ray would end a process after each task on a GPU."""

            def __call__(self, row: dict[str, Any]) -> dict[str, str]:
                return run(row)

        dataset = ray.data.from_items(list(indexes), override_num_blocks=len(indexes))
        if not self.use_gpu:
            results = dataset.map(run, compute=ray.data.TaskPoolStrategy(self.workers))
        elif gpus := int(ray.cluster_resources().get("GPU", 0)):
            pool = ray.data.ActorPoolStrategy(min_size=1, max_size=self.workers or gpus)
            results = dataset.map(Worker, compute=pool, num_gpus=1)
        else:
            raise InputError("--cuda-device: Ray finds no GPU on any of its nodes")
        for row in results.iter_rows():
            if row["error"]:
                raise InputError(row["error"])
            yield None


def connect_to_ray(cores: int | None = None) -> None:
    """Joins the cluster at `RAY_ADDRESS`, or else starts one that talks only to this machine."""
    is_local = os.environ.get("RAY_ADDRESS", "local") == "local"
    if is_local:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        # Despite its name, this keeps Ray on the loopback interface on Linux too.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    if ray.is_initialized():
        return
    if not is_local:
        ray.init(log_to_driver=False)
        return
    # With no dashboard, this server runs only Ray's usage report, which asks the clouds'
    # metadata services where it is even when it is turned off.
    with patch("ray._private.node.Node.start_api_server"):
        ray.init("local", num_cpus=cores, include_dashboard=False, log_to_driver=False)


def _end_with_the_parent() -> None:
    """The workers of a killed run would otherwise wait for tasks for ever."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C reaches them too: no traceback.

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _check_workers(workers: int | None) -> None:
    if workers is not None and workers < 1:
        raise InputError(f"--workers: {workers} is less than 1")
