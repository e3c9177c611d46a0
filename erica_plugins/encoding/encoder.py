"""The one component that turns words into vectors, for every task."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, Self

import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from erica_plugins.document import Document
from erica_plugins.encoding.adapters import add_adapters, merged_weights, set_merged
from erica_plugins.encoding.layers import Layers, has_bert_layers
from erica_plugins.encoding.loading import load_pretrained, longest_input
from erica_plugins.encoding.markers import MarkerEmbeddings, add_markers, marker_ids
from erica_plugins.encoding.packed import PackedLayers
from erica_plugins.encoding.pieces import PieceTokenizer, WordPieces
from erica_plugins.encoding.vectors import DocumentVectors
from erica_plugins.encoding.windows import overlapping_windows

STORED_FOLDER = "encoder"
"""Where a training run, and its archive, keep their copy of the pretrained encoder."""


class DocumentEncoder(nn.Module, Registrable):
    """A BERT-style transformer that reads text of any length in overlapping windows.

    - `model_name`: a name on the model hub, or a folder.
    - `window`: pieces read at once, special tokens included; by default all that fit.
    - `overlap`: pieces that neighbouring windows share; by default a quarter of the window.
    - `adapter_rank`: train low-rank adapters of this rank, or with 0 the transformer itself.
    - `marker_pairs`: how many pairs of entity markers to add to the vocabulary.
    - `dropout`, `attention_dropout`: replace the pretrained rates.
    - `bf16_training`: train in bf16 where the hardware has it. Prediction is always fp32.
    - `pieces_per_pass`: how many pieces go through the transformer together, which bounds memory.
    - `recompute`: in training, keep only the output of each pass, and run it again for gradients.
    """

    default_implementation = "transformer"

    def __init__(
        self,
        model_name: str,
        window: int | None = None,
        overlap: int | None = None,
        adapter_rank: int = 0,
        marker_pairs: int = 0,
        dropout: float = 0.1,
        attention_dropout: float = 0.1,
        bf16_training: bool = False,
        pieces_per_pass: int = 2048,
        serialization_dir: str | None = None,
        recompute: bool = False,
    ) -> None:
        super().__init__()
        stored = serialization_dir and Path(serialization_dir, STORED_FOLDER)
        self.source = str(stored) if stored and stored.is_dir() else model_name
        self.transformer, self.tokenizer = load_pretrained(
            self.source, hidden_dropout_prob=dropout, attention_probs_dropout_prob=attention_dropout
        )
        # No task uses the [CLS] pooler. It stays out of the weights, and is kept for `export`.
        self._pooler_state = self.transformer.pooler.state_dict(prefix="pooler.")
        self.transformer.pooler = None
        self.new_markers: MarkerEmbeddings | None = None
        if (added := add_markers(self.transformer, self.tokenizer, marker_pairs)) and adapter_rank:
            table = self.transformer.get_input_embeddings()
            self.new_markers = MarkerEmbeddings(table, len(self.tokenizer) - added, added)
        self.markers = marker_ids(self.tokenizer, marker_pairs)
        self.to_pieces = PieceTokenizer(self.tokenizer)
        limit = longest_input(self.transformer)
        self.window = limit if window is None else window
        self.overlap = self.window // 4 if overlap is None else overlap
        if not 4 <= self.window <= limit:
            raise ConfigurationError(f"window is {window}, and {model_name} takes 4 to {limit}")
        if not 0 <= self.overlap < self.window // 2:
            raise ConfigurationError(f"overlap is {overlap}: it must be under half the window")
        if adapter_rank:
            add_adapters(self.transformer, adapter_rank)
        self._bf16_training = bf16_training
        self._pieces_per_pass = pieces_per_pass
        self._recompute = recompute
        self.register_load_state_dict_pre_hook(_drop_position_ids)
        self.train()

    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    @overrides
    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        if mode:
            set_merged(self.transformer, False)
        return self

    def merge_adapters(self) -> None:
        """Makes prediction faster, until the next training or loading of weights."""
        set_merged(self.transformer, True)

    def encode(self, documents: Sequence[Document]) -> list[DocumentVectors]:
        return self([self.to_pieces(document.word_texts()) for document in documents])

    def export(self, folder: Path) -> None:
        """Writes the transformer, adapters merged, and the tokenizer for `transformers` to load."""
        config = deepcopy(self.transformer.config)
        # The rates of this run were settings of its own; these are BERT's and RoBERTa's.
        config.hidden_dropout_prob = config.attention_probs_dropout_prob = 0.1
        plain = type(self.transformer)(config)
        plain.load_state_dict(merged_weights(self.transformer) | self._pooler_state)
        if self.new_markers is not None:
            table = plain.get_input_embeddings().weight.data
            table[self.new_markers.rows] = self.new_markers.weight.detach()
        plain.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def forward(
        self,
        documents: Sequence[WordPieces],
        prefixes: Sequence[Sequence[int]] | None = None,
        segments: bool = False,
    ) -> list[DocumentVectors]:
        """A document's prefix goes before each of its windows, and gets no vectors of its own.

        With `segments`, what follows a window's first separator is BERT's second segment.
        """
        inputs: list[list[int]] = []
        kept: list[tuple[int, slice]] = []
        start, separator = self.to_pieces.start_id, self.to_pieces.separator_id
        for index, words in enumerate(documents):
            ids = list(chain.from_iterable(words))
            lead = [start, *prefixes[index], separator] if prefixes and prefixes[index] else [start]
            room = self.window - len(lead) - 1
            if room <= self.overlap:
                raise ConfigurationError(f"a prefix of {len(lead)} pieces fills the window")
            for window in overlapping_windows(len(ids), room, self.overlap):
                inputs.append([*lead, *ids[window.start : window.end], separator])
                shift = len(lead) - window.start
                kept.append((index, slice(window.keep_start + shift, window.keep_end + shift)))

        nothing = torch.zeros(0, self.get_output_dim(), device=self.transformer.device)
        parts = [[nothing] for _ in documents]
        windows: list[list[Tensor]] = [[] for _ in documents]
        for (index, keep), vectors in zip(kept, self._read(inputs, segments), strict=True):
            parts[index].append(vectors[keep])
            windows[index].append(vectors)
        return [
            DocumentVectors(
                torch.cat(pieces),
                torch.tensor([0, *accumulate(map(len, words))], device=nothing.device),
                whole,
            )
            for pieces, words, whole in zip(parts, documents, windows, strict=True)
        ]

    def _read(self, inputs: list[list[int]], segments: bool) -> list[Tensor]:
        """The transformer's output for each window, in the order given."""
        outputs: dict[int, Tensor] = {}
        device = self.transformer.device
        is_packed = self._uses_bf16() and device.type == "cpu"
        layers = None
        if is_packed and has_bert_layers(self.transformer.config):
            layers = PackedLayers(self.transformer)
        for group in self._groups_by_length(inputs, 0.5 if layers else 0.75):
            width = len(inputs[group[0]])
            if self._uses_bf16():
                # A CPU compiles and keeps bf16 kernels for each new shape, so few shapes are used.
                width = min(width + -width % 8, self.window)
            padding = [self.to_pieces.padding_id] * width
            ids = torch.tensor(
                [(inputs[index] + padding)[:width] for index in group], device=device
            )
            if self._recompute and torch.is_grad_enabled():
                vectors = checkpoint(self._transform, ids, segments, layers, use_reentrant=False)
            else:
                vectors = self._transform(ids, segments, layers)
            outputs.update(zip(group, vectors, strict=True))
        return [outputs[index] for index in range(len(inputs))]

    def _transform(self, ids: Tensor, segments: bool, layers: Layers | None) -> Tensor:
        """(windows, pieces) to (windows, pieces, hidden)"""
        types = None
        if segments and self.transformer.config.type_vocab_size > 1:  # RoBERTa has one segment.
            is_separator = (ids == self.to_pieces.separator_id).long()
            types = (is_separator.cumsum(1) - is_separator).clamp(max=1)
        mask = ids != self.to_pieces.padding_id
        if layers:
            return layers(self.transformer.embeddings(input_ids=ids, token_type_ids=types), mask)
        with self.precision():
            output = self.transformer(ids, attention_mask=mask, token_type_ids=types)
        return output.last_hidden_state.float()

    def _groups_by_length(self, inputs: list[list[int]], least_fill: float) -> Iterator[list[int]]:
        """Longest first. A group ends at the budget, or where a row would be too much padding."""
        group: list[int] = []
        for index in sorted(range(len(inputs)), key=lambda i: -len(inputs[i])):
            width = len(inputs[group[0]]) if group else 0
            if (
                width * (len(group) + 1) > self._pieces_per_pass
                or len(inputs[index]) < least_fill * width
            ):
                yield group
                group = []
            group.append(index)
        if group:
            yield group

    def precision(self) -> torch.autocast:
        """The context in which the transformer, and any head as costly, computes."""
        return torch.autocast(self.transformer.device.type, torch.bfloat16, self._uses_bf16())

    def _uses_bf16(self) -> bool:
        if not (self.training and self._bf16_training):
            return False
        if self.transformer.device.type == "cuda":
            return torch.cuda.is_bf16_supported(including_emulation=False)
        capabilities = torch.cpu.get_capabilities()
        return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


DocumentEncoder.register("transformer")(DocumentEncoder)


def _drop_position_ids(_: nn.Module, state: dict[str, Any], prefix: str, *__: Any) -> None:
    """Older versions of transformers saved this constant among the weights."""
    state.pop(prefix + "transformer.embeddings.position_ids", None)
