"""The loss of a window's links."""

import torch
from torch import Tensor

from erica_plugins.coref.antecedents import Links
from erica_plugins.coref.labels import UNKNOWN
from erica_plugins.coref.traits import THIRD_PERSONS
from erica_plugins.modeling.antecedents import antecedent_loss


def link_loss(
    links: Links, clusters: Tensor, coarse_weight: float, pronoun_weight: float = 1.0
) -> Tensor:
    """`clusters` marks each of the window's mentions.

    An unknown pronoun is neither right nor wrong. An unknown noun is wrong for a mention that has
    a known partner: even if it is the same thing, choosing the partner does no harm.
    """
    own = clusters[links.first :, None]
    is_same = (own == clusters) & (own >= 0)
    is_right = is_same & links.coarse.isfinite()
    is_pronoun = is_same.new_tensor([c.phrase.is_pronoun for c in links.mentions.candidates])
    is_alone = is_same.sum(1, keepdim=True) < 2
    is_unknown = (own == UNKNOWN) | ((clusters == UNKNOWN) & (is_pronoun | is_alone))
    coarse = antecedent_loss(links.coarse.masked_fill(is_unknown, -torch.inf), is_right)
    scores = links.scores.masked_fill(is_unknown.gather(1, links.antecedents), -torch.inf)
    is_right = is_right.gather(1, links.antecedents)
    candidates = links.mentions.candidates[links.first :]
    pronouns = [row for row, c in enumerate(candidates) if c.phrase.kind in THIRD_PERSONS]
    extra = (pronoun_weight - 1) * antecedent_loss(scores[pronouns], is_right[pronouns])
    return antecedent_loss(scores, is_right) + extra + coarse_weight * coarse
