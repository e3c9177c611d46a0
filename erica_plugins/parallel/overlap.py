"""Keeps the encoder busy: input is read and tokenised, and heads run, while it computes."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from queue import SimpleQueue
from typing import TypeVar

import torch
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

# The encoder releases Python's lock, so a second thread works meanwhile. A third would only wait.
_WORKERS = min(2, os.cpu_count() or 1)
_worker = threading.local()


def free_threads() -> int:
    """PyTorch's number of threads. A worker has a share, or all while it alone has work."""
    is_alone = len(getattr(_worker, "unfinished", ())) == 1
    return _worker.all_threads if is_alone else torch.get_num_threads()


def overlapped(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`, errors included, a few items ahead. No result waits for later input."""
    futures: SimpleQueue[Future[Result] | None] = SimpleQueue()
    room = threading.Semaphore(_WORKERS + 1)
    unfinished: set[int] = set()
    pool = ThreadPoolExecutor(
        _WORKERS, initializer=_take_share, initargs=(torch.get_num_threads(), unfinished)
    )

    def work(index: int, item: Item) -> Result:
        try:
            return function(item)
        finally:
            unfinished.remove(index)

    def read() -> None:
        try:
            for index, item in enumerate(items):
                room.acquire()
                unfinished.add(index)
                futures.put(pool.submit(work, index, item))
        except BaseException as error:
            failed: Future[Result] = Future()
            failed.set_exception(error)
            futures.put(failed)
        futures.put(None)

    threading.Thread(target=read, daemon=True).start()
    try:
        while future := futures.get():
            yield future.result()
            room.release()
    finally:
        pool.shutdown(cancel_futures=True)
        room.release()  # The reader's next submission fails, which ends it.


def _take_share(all_threads: int, unfinished: set[int]) -> None:
    """PyTorch's share is fixed, since its results vary in the last digits with the threads."""
    _worker.all_threads, _worker.unfinished = all_threads, unfinished
    torch.get_num_threads()  # A thread's first call sets its limit, and would undo ours.
    # Unlike `torch.set_num_threads`, this leaves the program's other threads as they are.
    _openmp().limit(limits=max(1, all_threads // _WORKERS))


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")
