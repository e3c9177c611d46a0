"""Chooses the heads and neurons to keep, and has them make up for the rest.

This is the optimal brain surgeon (Hassibi and Stork, 1993) on whole inputs of a linear module, as
in ZipLM (Kurtic et al., 2023).
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from erica_plugins.encoding.thinning import Thinning, kept_inputs, set_thinning

_RIDGE = 0.003
_NEURONS_AT_ONCE = 8


@torch.no_grad()
def thin(transformer: Any, windows: Sequence[Sequence[int]], heads: int, neurons: int) -> None:
    """Layers are fitted from the bottom, each to what it gave on `windows` before any was thinned.

    So a layer also mends the errors of those under it. Adapters must not be merged.
    """
    lengths = list(map(len, windows))
    ids = (torch.tensor([window], device=transformer.device) for window in windows)
    whole = rows = torch.cat([transformer.embeddings(input_ids=own)[0] for own in ids])
    for layer in transformer.encoder.layer:
        attention, attended, narrowed = layer.attention.self, layer.attention.output, layer.output
        first_sum = whole + attended.dense(_context(attention, whole, lengths))
        between = attended.LayerNorm(first_sum)
        second_sum = between + narrowed.dense(layer.intermediate(between))
        whole = narrowed.LayerNorm(second_sum)

        context = _context(attention, rows, lengths)
        rows = _refit(attended, context, rows, first_sum, heads, attention.attention_head_size)
        rows = _refit(narrowed, layer.intermediate(rows), rows, second_sum, neurons, 1)
        _clear_unread(attended.dense, attention.query, attention.key, attention.value)
        _clear_unread(narrowed.dense, layer.intermediate.dense)


def _context(attention: Any, rows: Tensor, lengths: Sequence[int]) -> Tensor:
    def attend(window: Tensor) -> Tensor:
        query, key, value = (
            project(window).unflatten(1, (-1, attention.attention_head_size)).transpose(0, 1)
            for project in (attention.query, attention.key, attention.value)
        )
        return scaled_dot_product_attention(query, key, value).transpose(0, 1).flatten(1)

    return torch.cat([attend(window) for window in rows.split(list(lengths))])


def _refit(
    output: Any, inputs: Tensor, residual: Tensor, sums: Tensor, count: int, size: int
) -> Tensor:
    """Fits a module that reads `count` groups of `size` inputs. Gives the normed sums."""
    module, targets = output.dense, sums - residual
    if (kept_before := kept_inputs(module)) is not None:
        inputs = inputs * kept_before
    mean = inputs.mean(0)
    centred = inputs - mean
    gram = (centred.T @ centred).double()
    ridge = _RIDGE * gram.diagonal().mean()
    gram.diagonal().add_(ridge)
    inverse = torch.linalg.inv(gram)
    # The ridge draws to the old weights, for the inputs that these windows seldom move.
    old = module.base_layer.weight + module.get_delta_weight("default")
    weight = ((targets.T @ centred).double() + ridge * old) @ inverse
    kept = _drop_groups(weight, inverse, output.LayerNorm.weight, count, size)
    weight = weight[:, kept].float()
    set_thinning(module, Thinning(kept, weight, targets.mean(0) - weight @ mean[kept]))
    module.lora_B["default"].weight.zero_()
    return output.LayerNorm(residual + module(inputs))


def _drop_groups(weight: Tensor, inverse: Tensor, gains: Tensor, count: int, size: int) -> Tensor:
    """Changes `weight` and `inverse` in place. Gives the mask of the inputs that are left."""
    groups = torch.arange(len(inverse), device=weight.device).view(-1, size)
    kept = torch.ones(len(groups), dtype=torch.bool, device=weight.device)
    while (excess := int(kept.sum()) - count) > 0:
        left = groups[kept]
        # An error counts as much as the norm that follows makes of it.
        parts = (weight * gains[:, None]).T[left]
        blocks = inverse[left[:, :, None], left[:, None]]
        costs = (parts * (torch.linalg.inv(blocks) @ parts)).sum((1, 2))
        at_once = min(excess, max(_NEURONS_AT_ONCE // size, 1))
        dropped = left[costs.topk(at_once, largest=False).indices].flatten()
        shift = torch.linalg.solve(inverse[dropped][:, dropped], inverse[dropped])
        weight -= weight[:, dropped] @ shift
        inverse -= inverse[:, dropped] @ shift
        kept[dropped // size] = False
    return kept.repeat_interleave(size)


def _clear_unread(reader: Any, *writers: Any) -> None:
    """Zeros pack small, and keep a merged adapter from reading what was dropped."""
    unread = ~reader.thinning.kept
    reader.lora_A["default"].weight[:, unread] = 0
    for writer in writers:
        writer.lora_B["default"].weight[unread] = 0
