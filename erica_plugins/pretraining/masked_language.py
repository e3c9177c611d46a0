"""MLM, which keeps the encoder from forgetting the language."""

from collections.abc import Sequence
from itertools import chain
from random import Random
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor, nn

from erica_plugins.document import Document
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.loading import load_masked_language_model
from erica_plugins.encoding.pieces import PieceTokenizer
from erica_plugins.encoding.pooling import EntityPooler
from erica_plugins.pretraining.objective import Objective, Outcome, Reading

# The dense layer and the norm of the head, in BERT, RoBERTa, ELECTRA, DistilBERT and ModernBERT.
_HEAD_LAYERS = [
    ("cls.predictions.transform.dense", "cls.predictions.transform.LayerNorm"),
    ("lm_head.dense", "lm_head.layer_norm"),
    ("generator_predictions.dense", "generator_predictions.LayerNorm"),
    ("vocab_transform", "vocab_layer_norm"),
    ("head.dense", "head.norm"),
]


@Objective.register("masked_language")
class MaskedLanguage(Objective):
    """BERT's objective. The head's output layer is the encoder's word embeddings.

    An encoder that was published without its head, as all-MiniLM was, gets a new one. For
    `head_warmup_steps` only that head learns, since its first gradients would wreck the encoder.
    """

    name = "mlm"
    warmup_steps: Tensor

    def __init__(
        self,
        encoder: DocumentEncoder,
        mask_rate: float = 0.15,
        head_warmup_steps: int = 100,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._mask_rate = mask_rate
        self.transform, bias, is_trained = _published_head(encoder.source)
        self._ordinary_ids = sorted(set(range(len(bias))) - encoder.to_pieces.special_ids)
        self.bias = nn.Parameter(bias)
        self.register_buffer("warmup_steps", torch.tensor(0 if is_trained else head_warmup_steps))

    @overrides
    def prepare(
        self, document: Document, reading: Reading, tokenizer: PieceTokenizer, rng: Random
    ) -> Reading | None:
        ids = list(chain.from_iterable(tokenizer(document.word_texts())))
        known = [position for position, i in enumerate(ids) if i != tokenizer.unknown_id]
        if not known:
            return None
        positions = rng.sample(known, max(1, round(self._mask_rate * len(known))))
        answers = [ids[position] for position in positions]
        for position in positions:
            choices = tokenizer.mask_id, rng.choice(self._ordinary_ids), ids[position]
            (ids[position],) = rng.choices(choices, weights=(8, 1, 1))
        return Reading([ids], target=(positions, answers))

    @overrides
    def represent(
        self, readings: Sequence[Reading], encoder: DocumentEncoder, pooler: EntityPooler, step: int
    ) -> list[Tensor]:
        """For each masked piece, its loss and whether it was guessed. Shape: (masked, 2)"""
        embeddings = encoder.transformer.get_input_embeddings().weight
        with torch.set_grad_enabled(torch.is_grad_enabled() and step >= int(self.warmup_steps)):
            vectors = encoder([reading.pieces for reading in readings])
            hidden = torch.cat(
                [v.pieces[r.target[0]] for v, r in zip(vectors, readings, strict=True)]
            )
        output = embeddings if hidden.requires_grad else embeddings.detach()
        with encoder.precision():
            # Entity markers come after the published vocabulary, and are never an answer.
            logits = nn.functional.linear(
                self.transform(hidden), output[: len(self.bias)], self.bias
            )
        answers = torch.tensor([i for r in readings for i in r.target[1]], device=hidden.device)
        losses = nn.functional.cross_entropy(logits.float(), answers, reduction="none")
        rows = torch.stack([losses, logits.argmax(1) == answers], dim=1)
        return list(rows.split([len(reading.target[1]) for reading in readings]))

    @overrides
    def outcome(self, tensors: Sequence[Tensor], targets: Sequence[Any], rng: Random) -> Outcome:
        losses, correct = torch.cat(list(tensors)).unbind(1)
        return Outcome(losses.sum(), int(correct.detach().sum()), len(losses))


def _published_head(source: str) -> tuple[nn.Module, Tensor, bool]:
    """The layers before the output layer, its bias, and whether `source` held them."""
    model, missing = load_masked_language_model(source)
    modules = dict(model.named_modules())
    for dense, norm in _HEAD_LAYERS:
        if dense in modules and norm in modules:
            layers = nn.Sequential(modules[dense], nn.GELU(), modules[norm])
            return layers, model.get_output_embeddings().bias.detach(), not missing
    raise ConfigurationError(
        f"masked_language does not know the head of {source}; leave it out of the objectives"
    )
