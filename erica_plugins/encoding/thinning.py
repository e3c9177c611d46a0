"""A thinned layer reads only some of its attention heads and feed-forward neurons.

Shapes stay those of the pretrained encoder, so any config for it takes a thinned archive. The
faster runtimes leave out what is not read.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn

THINNING = "thinning"
"""The name of the part, and so of the weights, that a thinned linear module has."""


class Thinning(nn.Module):
    """Stands in for the pretrained weights of a linear module that reads only the `kept` inputs."""

    kept: Tensor
    weight: Tensor
    bias: Tensor

    def __init__(self, kept: Tensor, weight: Tensor, bias: Tensor) -> None:
        super().__init__()
        self.register_buffer("kept", kept.clone())
        self.register_buffer("weight", weight.to(torch.float32, copy=True))
        self.register_buffer("bias", bias.to(torch.float32, copy=True))


def allow_thinning(transformer: Any) -> None:
    """From now on, it is as thin as the weights that it last loaded."""
    for _, module in _outputs(transformer):
        module.register_forward_pre_hook(_without_unread_inputs)
    transformer.register_load_state_dict_pre_hook(_as_thin_as)


def kept_inputs(module: Any) -> Tensor | None:
    thinning = getattr(module, THINNING, None)
    return None if thinning is None else thinning.kept


@torch.no_grad()
def set_thinning(module: Any, thinning: Thinning | None) -> None:
    """For a module whose adapter is not merged. `None` brings its pretrained weights back."""
    base = module.base_layer
    if thinning is not None:
        if kept_inputs(module) is None:
            module.pretrained = base.weight.clone(), base.bias.clone()
        thinning.to(base.weight.device)
        base.weight.zero_()[:, thinning.kept] = thinning.weight
        base.bias.copy_(thinning.bias)
    elif kept_inputs(module) is not None:
        for own, pretrained in zip((base.weight, base.bias), module.pretrained, strict=True):
            own.copy_(pretrained)
    setattr(module, THINNING, thinning)


def with_adapters_folded(state: dict[str, Tensor]) -> dict[str, Tensor]:
    """The same model, which packs smaller: a thinned module's weights take in its adapter."""
    state = dict(state)
    for name in [name for name in state if name.endswith(f".{THINNING}.kept")]:
        module = name.removesuffix(f"{THINNING}.kept")
        down, up = (f"{module}lora_{part}.default.weight" for part in "AB")
        fitted, read = f"{module}{THINNING}.weight", state[down].float()[:, state[name]]
        state[fitted] = state[fitted].float() + state[up].float() @ read
        state[up] = torch.zeros_like(state[up])
        # It now only starts a later training, for which signs are enough.
        state[down] = state[down].sign() * read.abs().mean()
    return state


def _outputs(transformer: Any) -> Iterator[tuple[str, Any]]:
    """The two modules of each layer that read its heads and its neurons."""
    return (named for named in transformer.named_modules() if named[0].endswith("output.dense"))


def _without_unread_inputs(module: Any, inputs: tuple[Tensor]) -> Tensor | None:
    """So that training does not teach the adapter to read them again."""
    return None if (kept := kept_inputs(module)) is None else inputs[0] * kept


def _as_thin_as(transformer: Any, state: dict[str, Any], prefix: str, *_: Any) -> None:
    for name, module in _outputs(transformer):
        keys = [f"{prefix}{name}.{THINNING}.{part}" for part in ("kept", "weight", "bias")]
        is_thinned = all(key in state for key in keys)
        set_thinning(module, Thinning(*map(state.__getitem__, keys)) if is_thinned else None)
