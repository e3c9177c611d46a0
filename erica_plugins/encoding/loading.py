"""Loads a pretrained transformer and its tokenizer, by name or from a folder."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import torch

from erica_plugins.errors import InputError

T = TypeVar("T")

# What DistilBERT and ModernBERT call BERT's settings.
_OTHER_NAMES = {
    "hidden_dropout_prob": ("dropout", "embedding_dropout", "mlp_dropout"),
    "attention_probs_dropout_prob": ("attention_dropout",),
}


def load_pretrained(source: str, **settings: Any) -> tuple[Any, Any]:
    """Returns the transformer and the tokenizer. It runs no code from `source`."""
    from transformers import AutoModel

    def load(place: str) -> tuple[Any, Any]:
        transformer, missing = _model(AutoModel, place, settings)
        # The pooler serves sentence classification only, and RoBERTa is published without one.
        if missing := [name for name in missing if not name.startswith("pooler.")]:
            raise ValueError(f"it lacks the weights {', '.join(missing)}")
        return transformer, _tokenizer(place)

    return _from_cache_or_hub(source, load)


def load_masked_language_model(source: str) -> tuple[Any, list[str]]:
    """Returns the transformer with its head, and the names of the weights that `source` lacks."""
    from transformers import AutoModelForMaskedLM

    return _from_cache_or_hub(source, lambda place: _model(AutoModelForMaskedLM, place, {}))


def configure(config: Any, **settings: Any) -> None:
    """Applies settings that are named as BERT's to the config of any encoder."""
    for setting, value in settings.items():
        for name in (setting, *_OTHER_NAMES.get(setting, ())):
            if hasattr(config, name):
                setattr(config, name, value)


def layer_list(transformer: Any) -> tuple[str, torch.nn.ModuleList]:
    """Each family has its own name for the list of layers, which is its outermost list."""
    return next(m for m in transformer.named_modules() if isinstance(m[1], torch.nn.ModuleList))


def keep_lower_layers(transformer: Any, count: int) -> None:
    _, layers = layer_list(transformer)
    if not 1 <= count <= len(layers):
        raise InputError(f"layers is {count}: it must be from 1 to {len(layers)}")
    del layers[count:]
    config = transformer.config
    config.num_hidden_layers = count
    if kinds := getattr(config, "layer_types", None):  # ModernBERT lists each layer's attention.
        config.layer_types = kinds[:count]


def longest_input(transformer: Any) -> int:
    """RoBERTa numbers its positions from after the padding id, so it has fewer than it lists."""
    table = getattr(transformer.embeddings, "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return transformer.config.max_position_embeddings - (0 if padding is None else padding + 1)


def local_folder(source: str) -> Path | None:
    """`source` itself, or its folder in the hub's cache. `None` if it is not on this machine."""
    if Path(source).is_dir():
        return Path(source)
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # It is no name that the hub could have.
        if isinstance(file := try_to_load_from_cache(source, "config.json"), str):
            return Path(file).parent
    return None


def _from_cache_or_hub(source: str, load: Callable[[str], T]) -> T:
    """The hub is asked only for what is not cached: with no network, asking takes minutes."""
    from safetensors import SafetensorError

    is_folder = Path(source).is_dir()
    if source.startswith(("/", ".")) and not is_folder:
        raise InputError(f"the encoder folder {source} does not exist")
    failures = (OSError, ValueError, TypeError, RuntimeError, SafetensorError)
    with suppress(*failures):
        # By its folder, since even `local_files_only` lets the hub's client open a connection.
        if not is_folder and (folder := local_folder(source)):
            return load(str(folder))
    try:
        return load(source)
    except failures as error:
        raise InputError(f"cannot load {source} as a BERT-style encoder: {error}") from None


def _model(auto_class: Any, source: str, settings: dict[str, Any]) -> tuple[Any, list[str]]:
    from transformers import MODEL_FOR_MASKED_LM_MAPPING, AutoConfig

    config = AutoConfig.from_pretrained(source, trust_remote_code=False)
    if type(config) not in MODEL_FOR_MASKED_LM_MAPPING or config.is_encoder_decoder:
        raise ValueError(f"it is a model of the type {config.model_type}")
    configure(config, **settings)
    has_sdpa = MODEL_FOR_MASKED_LM_MAPPING[type(config)]._supports_sdpa
    model, report = auto_class.from_pretrained(
        source,
        config=config,
        trust_remote_code=False,
        # Left to the config, this could name a kernel on the hub, which is code.
        attn_implementation="sdpa" if has_sdpa else "eager",
        dtype=torch.float32,
        output_loading_info=True,
    )
    return model, sorted(report["missing_keys"])


def _tokenizer(source: str) -> Any:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    # Given no vocabulary file, transformers builds a tokenizer of the special tokens alone.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("it lacks its vocabulary: tokenizer.json is missing")
    return tokenizer
