"""Low-rank adapters: train a few weights beside a frozen transformer, and store only those."""

from typing import Any

from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

from erica_plugins.encoding.loading import layer_list


def add_adapters(transformer: nn.Module, rank: int, upper_layers: int | None = None) -> None:
    from peft import LoraConfig, inject_adapter_in_model

    targets = "all-linear" if upper_layers is None else _upper_linears(transformer, upper_layers)
    config = LoraConfig(r=rank, lora_alpha=rank, target_modules=targets)
    inject_adapter_in_model(config, transformer)
    for module in transformer.modules():
        if hasattr(module, "cast_input_dtype_enabled"):
            # Otherwise peft casts every bf16 input to fp32, and autocast casts it back.
            module.cast_input_dtype_enabled = False  # type: ignore[assignment]
    transformer.register_state_dict_post_hook(_drop_frozen)
    transformer.register_load_state_dict_pre_hook(_keep_frozen)


def set_merged(transformer: nn.Module, merged: bool) -> None:
    """Adds the adapters into the frozen weights, where they cost no time, or takes them out."""
    module: Any
    for module in transformer.modules():
        if getattr(module, "merged", merged) != merged:
            module.merge() if merged else module.unmerge()


def merged_weights(transformer: nn.Module) -> dict[str, Tensor]:
    """The weights of a plain transformer that computes the same."""
    weights = {name: p.detach() for name, p in _frozen(transformer, "").items()}
    for name, module in transformer.named_modules():
        if (delta := getattr(module, "get_delta_weight", None)) and not module.merged:
            key = f"{name}.base_layer.weight"
            weights[key] = weights[key] + delta("default").detach()
    return {name.replace(".base_layer", ""): weight for name, weight in weights.items()}


def _upper_linears(transformer: nn.Module, count: int) -> list[str]:
    """The names of the linear modules in the last `count` layers."""
    path, layers = layer_list(transformer)
    if not 1 <= count <= len(layers):
        raise ConfigurationError(f"adapter_layers is {count}: it must be from 1 to {len(layers)}")
    return [
        name
        for number in range(len(layers) - count, len(layers))
        for name, module in layers[number].named_modules(prefix=f"{path}.{number}")
        if isinstance(module, nn.Linear)
    ]


def _frozen(transformer: nn.Module, prefix: str) -> dict[str, Tensor]:
    return {prefix + n: p for n, p in transformer.named_parameters() if ".lora_" not in n}


def _drop_frozen(transformer: nn.Module, state: dict[str, Any], prefix: str, *_: Any) -> None:
    for name in _frozen(transformer, prefix):
        del state[name]


def _keep_frozen(transformer: nn.Module, state: dict[str, Any], prefix: str, *_: Any) -> None:
    set_merged(transformer, False)
    for name, parameter in _frozen(transformer, prefix).items():
        state.setdefault(name, parameter)
