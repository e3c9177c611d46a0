"""Lets a model with new parts start from the archive of one without them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn

from erica_plugins.encoding.thinning import THINNING


@contextmanager
def allowing_new_weights(model: nn.Module, allowed: bool = True) -> Iterator[None]:
    """Inside, a weight that is not loaded stays as it is, and a layer's new inputs weigh 0."""

    def complete(_: nn.Module, state: dict[str, Any], *__: Any) -> None:
        for name, own in model.state_dict().items() if allowed else ():
            if f".{THINNING}." in name:  # It belongs with the adapters that it was made for.
                continue
            old = state.setdefault(name, own)
            if own.dim() == 2 and len(old) == len(own) and old.shape[1] < own.shape[1]:
                state[name] = torch.cat(
                    [old, old.new_zeros(len(old), own.shape[1] - old.shape[1])], 1
                )

    with model.register_load_state_dict_pre_hook(complete):
        yield
