"""Lets a process that holds a model fork, as `nlp.pipe` and `multiprocessing` do on Linux."""

import os
from functools import cache

import torch


@cache
def use_one_thread_after_forks() -> None:
    """A child inherits the thread pools of OpenMP and ONNX Runtime, but none of their threads.

    It would wait for them for ever. On one thread, neither library uses a pool.
    """
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
