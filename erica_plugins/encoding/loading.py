"""Loads a pretrained transformer and its tokenizer, by name or from a folder."""

from pathlib import Path
from typing import Any

import torch

from erica_plugins.errors import InputError


def load_pretrained(source: str, **settings: Any) -> tuple[Any, Any]:
    """Returns the transformer and the tokenizer. It runs no code from `source`."""
    from transformers import AutoModel, AutoTokenizer

    if source.startswith(("/", ".")) and not Path(source).is_dir():
        raise InputError(f"the encoder folder {source} does not exist")
    try:
        transformer, report = AutoModel.from_pretrained(
            source,
            trust_remote_code=False,
            attn_implementation="sdpa",
            dtype=torch.float32,
            output_loading_info=True,
            **settings,
        )
        tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot load {source} as a BERT or RoBERTa encoder: {error}") from None
    # The pooler serves sentence classification only, and RoBERTa is published without one.
    if missing := sorted(k for k in report["missing_keys"] if not k.startswith("pooler.")):
        raise InputError(f"{source} lacks the weights {', '.join(missing)}")
    # Given no vocabulary file, transformers builds a tokenizer of the special tokens alone.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"{source} lacks its vocabulary: tokenizer.json is missing")
    return transformer, tokenizer


def longest_input(transformer: Any) -> int:
    """RoBERTa numbers its positions from after the padding id, so it has fewer than it lists."""
    positions = transformer.embeddings.position_embeddings
    unused = 0 if positions.padding_idx is None else positions.padding_idx + 1
    return positions.num_embeddings - unused
