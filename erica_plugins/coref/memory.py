"""Chooses the mentions that later windows may still refer to."""

from erica_plugins.coref.antecedents import Links
from erica_plugins.coref.mentions import Mentions

_RECENT = 48


def carried_forward(links: Links, limit: int) -> Mentions:
    """The last few mentions, and before those the last mention of each name or description."""
    mentions = links.mentions
    is_likely = mentions.are_likely()
    is_likely[links.first :] |= (links.scores > 0).any(1)
    is_likely[: links.first] = True
    rows: list[int] = []
    seen: set[str] = set()
    for row in reversed(is_likely.nonzero()[:, 0].tolist()):
        phrase = mentions.candidates[row].phrase
        is_wanted = len(rows) < _RECENT or not (phrase.is_pronoun or phrase.key in seen)
        if is_wanted and len(rows) < limit:
            rows.append(row)
            seen.add(phrase.key)
    candidates, scores, vectors = mentions.select(rows[::-1])
    return Mentions(candidates, scores.detach(), vectors.detach())
