"""Keeps the encoder busy: input is read and tokenised, and heads run, while it computes."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# The encoder releases Python's lock, so a second thread works meanwhile. A third would only wait.
_WORKERS = min(2, os.cpu_count() or 1)


def overlapped(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`, errors included, a few items ahead. No result waits for later input."""
    futures: SimpleQueue[Future[Result] | None] = SimpleQueue()
    room = threading.Semaphore(_WORKERS + 1)
    pool = ThreadPoolExecutor(_WORKERS)

    def read() -> None:
        try:
            for item in items:
                room.acquire()
                futures.put(pool.submit(function, item))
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
