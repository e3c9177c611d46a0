"""MTB (Soares et al., 2019) and CP (Peng et al., 2020): ERICA's sentence-level baselines."""

from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar

import torch
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor

from erica_plugins.document import Document
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.markers import hide_mention, insert_markers
from erica_plugins.encoding.pieces import PieceTokenizer
from erica_plugins.pretraining.contrastive import contrastive_loss
from erica_plugins.pretraining.objective import Objective, Outcome, Reading
from erica_plugins.pretraining.statements import Kinship, Statement, statements_of


class SentenceContrast(Objective):
    """Reads one statement of each document. Its positive must be closer than any of another kind.

    `blank_rate` is the chance that the head, or the tail, is hidden.
    """

    kinship: ClassVar[Kinship]

    def __init__(
        self,
        encoder: DocumentEncoder,
        temperature: float = 0.05,
        blank_rate: float = 0.7,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if len(encoder.markers) < 2:
            raise ConfigurationError(f"{self.name} needs the encoder's marker_pairs to be 2")
        self._markers = encoder.markers
        self._temperature = temperature
        self._blank_rate = blank_rate

    @overrides
    def prepare(
        self, document: Document, reading: Reading, tokenizer: PieceTokenizer, rng: Random
    ) -> Reading | None:
        if not (statements := statements_of(document)):
            return None
        statement = rng.choice(statements)
        sentence = statement.alone()
        pieces, entities = tokenizer(sentence.word_texts()), sentence.entity_ranges()
        for (words,) in entities:
            if rng.random() < self._blank_rate:
                hide_mention(pieces, words, tokenizer.mask_id)
        marked = insert_markers(pieces, entities, self._markers)
        return Reading(*marked, target=type(self).kinship(statement))

    @overrides
    def outcome(self, tensors: Sequence[Tensor], targets: Sequence[Any], rng: Random) -> Outcome:
        # Shape: (statements, 2 * hidden)
        vectors = torch.stack(list(tensors)).flatten(1)
        numbers = {kind: number for number, kind in enumerate(targets)}
        kinds = torch.tensor([numbers[kind] for kind in targets], device=vectors.device)
        same = kinds[:, None] == kinds
        kin = [[j for j in row.nonzero()[:, 0].tolist() if j != i] for i, row in enumerate(same)]
        anchors = [index for index, others in enumerate(kin) if others]
        positives = [rng.choice(kin[index]) for index in anchors]
        loss, correct = contrastive_loss(
            vectors[anchors], vectors[positives], vectors, ~same[anchors], self._temperature
        )
        return Outcome(loss, int(correct), len(anchors))


@Objective.register("matching_the_blanks")
class MatchingTheBlanks(SentenceContrast):
    """Sentences with the same head and tail are positives."""

    name = "mtb"
    kinship = Statement.entity_pair


@Objective.register("contrastive_pretraining")
class ContrastivePretraining(SentenceContrast):
    """Sentences with the same relation are positives."""

    name = "cp"
    kinship = Statement.relation
