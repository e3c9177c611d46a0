"""Sharing values between the processes of distributed training."""

import gc
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from allennlp.common.util import is_distributed
from torch import Tensor, distributed

T = TypeVar("T")


def run_worker(rank: int, work: Callable[..., Any], *arguments: Any) -> None:
    """Calls `work`, which joins a process group, and then leaves the group.

    The DDP model must be freed first. If it outlives the group, it waits for Gloo's threads while
    it holds Python's lock, and they wait for that lock.
    """
    work(rank, *arguments)
    gc.collect()
    distributed.destroy_process_group()


def from_all_processes(value: T) -> list[T]:
    """Every process's value, by rank."""
    if not is_distributed():
        return [value]
    values: list[Any] = [None] * distributed.get_world_size()
    distributed.all_gather_object(values, value)
    return values


def gather_with_gradients(tensors: Sequence[Tensor], like: Tensor) -> list[Tensor]:
    """Every process's tensors, by rank, on the device of `like`, for a loss that all compute.

    Each process then knows the whole gradient of its own tensors. It is multiplied by the number
    of processes here, because DDP averages the weights' gradients where they should be summed.
    """
    if not is_distributed():
        return list(tensors)
    parts = from_all_processes([tensor.detach().cpu() for tensor in tensors])
    parts[distributed.get_rank()] = [t.detach() + (t - t.detach()) * len(parts) for t in tensors]
    return [tensor.to(like.device) for part in parts for tensor in part]
