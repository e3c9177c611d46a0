"""The one component that turns words into vectors, for every task."""

from collections.abc import Sequence
from copy import deepcopy
from itertools import chain
from pathlib import Path
from typing import Any, Self

import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from more_itertools import chunked
from overrides import overrides
from torch import Tensor

from erica_plugins.archives.encoder_digest import PARTNER_FOLDER, STORED_FOLDER, EncoderDigest
from erica_plugins.archives.starting import weights_and_vocabulary
from erica_plugins.document import Document
from erica_plugins.encoding.adapters import add_adapters, merged_weights, set_merged
from erica_plugins.encoding.loading import (
    configure,
    keep_lower_layers,
    load_pretrained,
    longest_input,
)
from erica_plugins.encoding.markers import MarkerEmbeddings, add_markers, marker_ids
from erica_plugins.encoding.pieces import PieceTokenizer
from erica_plugins.encoding.runtime.layers import has_bert_layers
from erica_plugins.encoding.runtime.passes import Passes
from erica_plugins.encoding.thinning import allow_thinning
from erica_plugins.encoding.thinning_fit import thin
from erica_plugins.encoding.windowed import WindowedEncoder


class DocumentEncoder(WindowedEncoder, Registrable):
    """A BERT-style transformer that reads text of any length in overlapping windows.

    - `model_name`: a name on the model hub, or a folder.
    - `window`: pieces read at once, special tokens included; by default all that fit.
    - `overlap`: pieces that neighbouring windows share; by default a quarter of the window.
    - `layers`: keep only this many, from the bottom.
    - `adapter_rank`: train low-rank adapters of this rank, or with 0 the transformer itself.
    - `adapter_layers`: only this many layers at the top get adapters, and a backward pass.
    - `marker_pairs`: how many pairs of entity markers to add to the vocabulary.
    - `dropout`, `attention_dropout`: replace the pretrained rates.
    - `bf16_training`: train in bf16 where the hardware has it.
    - `pieces_per_pass`: how many pieces go through the transformer together, which bounds memory.
    - `recompute`: in training, keep only the output of each pass, and run it again for gradients.
    - `tuned`: predictors use ONNX Runtime on a CPU. With `false` they use PyTorch, in fp32.
    - `reduced_precision`: the tuned path computes in int8 on a CPU, and in bf16 on a GPU.
    - `frozen`: only the model's other parts train, and the encoder takes the tuned path for that.
    - `pretrained_file`: an archive of any model, whose encoder's weights to start from.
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
        tuned: bool = True,
        reduced_precision: bool = False,
        frozen: bool = False,
        pretrained_file: str | None = None,
        adapter_layers: int | None = None,
        layers: int | None = None,
    ) -> None:
        super().__init__()
        stored = serialization_dir and Path(serialization_dir, STORED_FOLDER)
        self.source = str(stored) if stored and stored.is_dir() else model_name
        self.transformer, self.tokenizer = load_pretrained(
            self.source, hidden_dropout_prob=dropout, attention_probs_dropout_prob=attention_dropout
        )
        if serialization_dir and (expected := EncoderDigest.read(serialization_dir)):
            found = EncoderDigest.of(self.transformer, self.tokenizer)
            of_partner = Path(serialization_dir).parts[-1:] == (PARTNER_FOLDER,)
            expected.check(found, self.source, bool(adapter_rank), of_partner)
        if layers is not None:
            keep_lower_layers(self.transformer, layers)
        # No task uses the [CLS] pooler. It stays out of the weights, and is kept for `export`.
        self._pooler_state = {}
        if pooler := getattr(self.transformer, "pooler", None):
            self._pooler_state = pooler.state_dict(prefix="pooler.")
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
            add_adapters(self.transformer, adapter_rank, adapter_layers)
        elif adapter_layers is not None:
            raise ConfigurationError("adapter_layers needs an adapter_rank above 0")
        adapts_all = bool(adapter_rank) and adapter_layers is None
        self._can_thin = adapts_all and has_bert_layers(self.transformer.config)
        if self._can_thin:
            allow_thinning(self.transformer)
        self.frozen = frozen
        self.pieces_per_pass = pieces_per_pass
        self.tuned = tuned
        self.reduced_precision = reduced_precision
        self._passes = Passes(
            self.transformer,
            self.to_pieces,
            self.window,
            pieces_per_pass,
            bf16_training,
            recompute,
            tuned,
            reduced_precision,
            is_fixed=frozen,
            frozen_layers=self._frozen_layers(adapter_layers),
        )
        self.register_load_state_dict_pre_hook(_before_loading)
        self.pretrained_file = pretrained_file
        if pretrained_file:
            self._start_from(pretrained_file)
        if frozen:
            self.requires_grad_(False)
        self.train()

    @overrides
    def get_output_dim(self) -> int:
        return self.transformer.config.hidden_size

    @overrides
    def train(self, mode: bool = True) -> Self:
        super().train(mode and not self.frozen)
        if self.training:
            set_merged(self.transformer, False)
            self._passes.set_fixed(False)
        return self

    def merge_adapters(self) -> None:
        """Makes prediction faster, until the next training or loading of weights."""
        set_merged(self.transformer, True)
        if not self._passes.is_fixed:
            self._passes.set_fixed(True)

    def thin(self, documents: Sequence[Document], heads: int, neurons: int) -> None:
        """Each layer keeps the attention heads and the neurons that serve these texts best."""
        if not self._can_thin:
            raise ConfigurationError("thinning needs BERT's layers, with adapters on all of them")
        config = self.transformer.config
        for name, count, most in (
            ("heads", heads, config.num_attention_heads),
            ("neurons", neurons, config.intermediate_size),
        ):
            if not 1 <= count <= most:
                raise ConfigurationError(f"{name} is {count}: it must be from 1 to {most}")
        texts = (chain.from_iterable(self.to_pieces(d.word_texts())) for d in documents)
        start, end = self.to_pieces.start_id, self.to_pieces.separator_id
        windows = [[start, *ids, end] for text in texts for ids in chunked(text, self.window - 2)]
        if not windows:
            raise ConfigurationError("thinning needs some text")
        set_merged(self.transformer, False)
        thin(self.transformer.eval(), windows, heads, neurons)
        self._passes.set_fixed(self.frozen)
        self.train(self.training)

    @overrides
    def piece_embeddings(self, ids: Tensor) -> Tensor:
        return self.transformer.get_input_embeddings()(ids.to(self._device))

    def export(self, folder: Path) -> None:
        """Writes the transformer, adapters merged, and the tokenizer for `transformers` to load."""
        config = deepcopy(self.transformer.config)
        # The rates of this run were settings of its own; these are BERT's and RoBERTa's.
        configure(config, hidden_dropout_prob=0.1, attention_probs_dropout_prob=0.1)
        plain = type(self.transformer)(config)
        plain.load_state_dict(merged_weights(self.transformer) | self._pooler_state)
        if self.new_markers is not None:
            table = plain.get_input_embeddings().weight.data
            table[self.new_markers.rows] = self.new_markers.weight.detach()
        plain.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def precision(self) -> torch.autocast:
        """The context in which the transformer, and any head as costly, computes."""
        return self._passes.precision()

    @overrides
    def _transform(self, windows: list[list[int]], segments: bool) -> list[Tensor]:
        with torch.set_grad_enabled(torch.is_grad_enabled() and not self.frozen):
            return self._passes(windows, segments)

    @property
    def _device(self) -> torch.device:
        return self.transformer.device

    def _frozen_layers(self, adapter_layers: int | None) -> int:
        if adapter_layers is None or self.new_markers is not None:
            return 0
        return self.transformer.config.num_hidden_layers - adapter_layers

    def _start_from(self, archive: str) -> None:
        state, _ = weights_and_vocabulary(archive, self.source)
        own = {k.removeprefix("encoder."): v for k, v in state.items() if k.startswith("encoder.")}
        if self.new_markers is not None:
            own.setdefault("new_markers.weight", self.new_markers.weight)
        try:
            self.load_state_dict(own)
        except RuntimeError as error:
            raise ConfigurationError(
                f"{archive} holds an encoder of another size or adapter_rank, "
                f"or with other adapter_layers: {str(error)[:200]}"
            ) from None


DocumentEncoder.register("transformer")(DocumentEncoder)


def _before_loading(encoder: DocumentEncoder, state: dict[str, Any], prefix: str, *_: Any) -> None:
    # Older versions of transformers saved this constant among the weights.
    state.pop(prefix + "transformer.embeddings.position_ids", None)
    encoder._passes.set_fixed(encoder.frozen)
