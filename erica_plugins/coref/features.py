"""What is plain to see about two mentions: their spelling, distance, speakers and quotation."""

from collections.abc import Callable, Hashable, Sequence, Set

import torch
from torch import Tensor

from erica_plugins.coref.passages import Candidate
from erica_plugins.text.phrases import PRONOUNS

NUM_FEATURES = 20
NUM_CUES = 11
# Training documents are short, so greater distances all look like these.
_FARTHEST_WORDS = 2000
_FARTHEST_SENTENCES = 64
_MOST_FREQUENT = 20
_LEAST_AGREEMENT = 0.02


def pair_features(
    candidates: Sequence[Candidate], first: int, device: torch.device
) -> list[Tensor]:
    """Each candidate from `first` on, against them all. Shapes: (later, all)"""

    def column(values: Sequence[float]) -> tuple[Tensor, Tensor]:
        tensor = torch.tensor(values, dtype=torch.float32, device=device)
        return tensor[first:, None], tensor[None, :]

    numbers: dict[Hashable, int] = {}

    def numbered(value: Callable[[Candidate], Hashable], blank: int) -> Tensor:
        values = map(value, candidates)
        row = [blank if v is None else numbers.setdefault(v, len(numbers)) for v in values]
        return torch.tensor(row, device=device)

    def same(
        value: Callable[[Candidate], Hashable], other: Callable[[Candidate], Hashable] | None = None
    ) -> Tensor:
        """`None` is the same as nothing."""
        row = numbered(value, -1)
        return row[first:, None] == (numbered(other, -2) if other else row.where(row >= 0, -2))

    def differ(value: Callable[[Candidate], Hashable]) -> Tensor:
        row = numbered(value, -1)
        return (row[first:, None] != row) & (row[first:, None] >= 0) & (row >= 0)

    def initials(candidate: Candidate) -> str | None:
        return candidate.phrase.initials if len(candidate.phrase.initials) > 1 else None

    def letters(candidate: Candidate) -> str:
        return candidate.phrase.key.replace(".", "")

    start, earlier_start = column([c.words.start for c in candidates])
    end, earlier_end = column([c.words.end for c in candidates])
    sentence, earlier_sentence = column([c.sentence for c in candidates])
    quote, earlier_quote = column([c.quote for c in candidates])
    size, earlier_size = column([max(1, len(c.phrase.content)) for c in candidates])
    contents = [c.phrase.content for c in candidates]
    shared = _shared(contents[first:], contents, device)
    both_quoted = (quote > 0) & (earlier_quote > 0)
    return [
        same(lambda c: None if c.phrase.is_pronoun else c.phrase.key),
        same(lambda c: c.phrase.kind if c.phrase.is_pronoun else None),
        same(lambda c: None if c.phrase.is_pronoun else c.phrase.head_word),
        shared / size,
        shared / earlier_size,
        (shared == size) | (shared == earlier_size),
        same(initials, letters) | same(letters, initials),
        same(lambda c: c.phrase.gender),
        differ(lambda c: c.phrase.gender),
        start < earlier_end,
        (start == earlier_start) | (end == earlier_end),
        (start >= earlier_end) & (start <= earlier_end + 1),
        sentence == earlier_sentence,
        (sentence - earlier_sentence).clamp(0, _FARTHEST_SENTENCES).log1p() / 2,
        (start - earlier_start).clamp(0, _FARTHEST_WORDS).log1p() / 4,
        same(lambda c: c.speaker),
        differ(lambda c: c.speaker),
        both_quoted & (quote == earlier_quote),
        both_quoted & (quote == earlier_quote + 1),
        (quote > 0) != (earlier_quote > 0),
    ]


def pair_cues(candidates: Sequence[Candidate], first: int, pronouns: Tensor) -> list[Tensor]:
    """Agreement and prominence, given the chance that each candidate takes each pronoun."""
    rows = [
        (c.gender or 0, c.line, c.sentence, c.opens_sentence, c.frequency, c.words.start)
        for c in candidates
    ]
    gender, line, sentence, opens, frequency, start = pronouns.new_tensor(rows).unbind(1)
    both_gendered = (gender[first:, None] > 0) & (gender > 0)
    same_line = line[first:, None] == line
    opens_line = opens * (
        sentence == sentence[torch.searchsorted(line.contiguous(), line.contiguous())]
    )
    heads = [{c.phrase.head_word} - PRONOUNS.keys() for c in candidates[first:]]
    cues = [
        both_gendered & (gender[first:, None] == gender),
        both_gendered & (gender[first:, None] != gender),
        (pronouns[first:] @ pronouns.T + _LEAST_AGREEMENT).log() / 2,
        ~same_line,
        same_line * opens_line,
        opens,
        opens * (sentence[first:, None] == sentence),
        opens * (sentence[first:, None] == sentence + 1),
        frequency.clamp(max=_MOST_FREQUENT).log() / 2,
        start == 0,
        _shared(heads, [c.sequel for c in candidates], pronouns.device),
    ]
    return [cue.expand_as(same_line) for cue in cues]


def _shared(later: Sequence[Set[str]], every: Sequence[Set[str]], device: torch.device) -> Tensor:
    """How many words each pair shares. Shape: (later, every)"""
    columns = {word: index for index, word in enumerate(set().union(*later))}

    def bags(sets: Sequence[Set[str]]) -> Tensor:
        cells = [(row, columns[w]) for row, words in enumerate(sets) for w in words if w in columns]
        table = torch.zeros(len(sets), len(columns), device=device)
        table[torch.tensor(cells, dtype=torch.long, device=device).view(-1, 2).unbind(1)] = 1
        return table

    return bags(later) @ bags(every).T
