"""The triple that a link itself states: this description is that entity."""

from collections.abc import Sequence

from overrides import overrides

from erica_plugins.document import Document
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.rewards.examples import Example, is_pronoun
from erica_plugins.rewards.moves import Move
from erica_plugins.rewards.phrase_vectors import PhraseVectors
from erica_plugins.rewards.reward import Outcome, PlausibleTriples, Reward, TripleReward
from erica_plugins.rewards.slots import Slots
from erica_plugins.text.openie.triples import TripleExtractor

_FIRST_WORDINGS = 2
_LATEST_WORDINGS = 4
_DEFINITIONS = 3


@Reward.register("implied_identity")
class ImpliedIdentity(TripleReward):
    """Linking "the firm" to Kelvar states (Kelvar, is, the firm). It needs no training.

    The score is the `encoder`'s cosine between "the firm" and the nearest of the things that the
    text has called Kelvar, or said that it is. A pronoun states nothing.

    With an `archive`, the reward of `plausible_triples` is added, times `archive_weight`.
    """

    def __init__(
        self,
        encoder: DocumentEncoder,
        extractor: TripleExtractor | None = None,
        offset: float = 0.65,
        archive: str | None = None,
        archive_weight: float = 0.1,
    ) -> None:
        super().__init__(extractor, offset)
        self._vectors = PhraseVectors(encoder)
        self._added = PlausibleTriples(archive, self._extractor, 0.5) if archive else None
        self._archive_weight = archive_weight

    @overrides
    def score(self, examples: Sequence[Example]) -> list[float]:
        groups = [(e.object, e.subject, *e.subject_context) for e in examples]
        vectors = self._vectors([phrase for group in groups for phrase in group])
        return [
            (own[1:] @ own[0]).max().clamp(0, 1).item()
            for own in vectors.split([len(group) for group in groups])
        ]

    @overrides
    def triples(self, document: Document, moves: Sequence[Move]) -> list[list[Example]]:
        stated = self._identities(document, moves)
        if self._added is None:
            return stated
        return [a + b for a, b in zip(stated, self._added.triples(document, moves), strict=True)]

    @overrides
    def of_moves(self, document: Document, moves: Sequence[Move]) -> list[Outcome]:
        outcomes = self._outcomes(self._identities(document, moves))
        if self._added is None:
            return outcomes
        return [
            Outcome(own.reward + self._archive_weight * added.reward, own.triples + added.triples)
            for own, added in zip(outcomes, self._added.of_moves(document, moves), strict=True)
        ]

    def _identities(self, document: Document, moves: Sequence[Move]) -> list[list[Example]]:
        slots = self._slots(document)
        return [_identity(document, slots, move) for move in moves]


def _identity(document: Document, slots: Slots, move: Move) -> list[Example]:
    """From earlier mentions only: a later one may be in the cluster because of this."""
    description = document.text_of(move.mention)
    if move.entity is None or is_pronoun(description):
        return []
    mentions = sorted((document.entities or ())[move.entity].mentions)
    texts = (document.text_of(m) for m in mentions if m.start < move.mention.start)
    wordings = list(dict.fromkeys(text for text in texts if not is_pronoun(text)))
    kept = wordings[:_FIRST_WORDINGS] + wordings[_FIRST_WORDINGS:][-_LATEST_WORDINGS:]
    kept += slots.said_to_be(move.entity, move.mention)[:_DEFINITIONS]
    return [Example(kept[0], "is", description, subject_context=tuple(kept[1:]))] if kept else []
