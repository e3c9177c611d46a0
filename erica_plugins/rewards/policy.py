"""The resolver as a policy: each mention's action is an antecedent, or none."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import torch
from scipy.cluster.hierarchy import DisjointSet
from torch import Tensor

from erica_plugins.coref.antecedents import Links
from erica_plugins.document import Document, WordRange
from erica_plugins.formats.clusters import with_clusters

Link = tuple[WordRange, WordRange]


class Episode(NamedTuple):
    links: list[Link]
    greedy_links: list[Link]
    log_probability: Tensor
    """Of all the actions taken, exploration included."""
    entropy: float
    """Of the resolver's own distribution, in nats for each mention."""


def sample_episode(
    windows: Iterable[Links], exploration: float, generator: torch.Generator
) -> Episode:
    taken: list[Link] = []
    greedy: list[Link] = []
    log_probability, entropies = torch.zeros(()), [torch.zeros(0)]
    for links in windows:
        own = links.log_probabilities().exp()
        explored = with_exploration(own, _explorable(links), exploration)
        actions = torch.multinomial(explored.detach().cpu(), 1, generator=generator)
        log_probability = log_probability + explored.gather(1, actions.to(own.device)).log().sum()
        taken += _links_of(links, actions[:, 0].tolist())
        greedy += _links_of(links, own.argmax(1).tolist())
        entropies.append(torch.special.entr(own.detach()).sum(1).cpu())
    return Episode(taken, greedy, log_probability, torch.cat(entropies).mean().nan_to_num().item())


def with_exploration(probabilities: Tensor, explorable: Tensor, exploration: float) -> Tensor:
    """Mixes in a uniform choice among the `explorable`. Shapes: (mentions, actions)"""
    uniform = explorable / explorable.sum(1, keepdim=True)
    return (1 - exploration) * probabilities + exploration * uniform


def resolved(document: Document, links: Iterable[Link]) -> Document:
    clusters = DisjointSet()
    for mention, antecedent in links:
        clusters.add(antecedent)
        clusters.add(mention)
        clusters.merge(mention, antecedent)
    return with_clusters(replace(document, relations=None), sorted(map(sorted, clusters.subsets())))


def _explorable(links: Links) -> Tensor:
    """Linking unlikely mentions at random would drown the reward."""
    is_likely = links.mentions.are_likely()
    pairs = is_likely[links.first :, None] & is_likely[links.antecedents] & links.scores.isfinite()
    return torch.nn.functional.pad(pairs, (1, 0), value=True)


def _links_of(links: Links, actions: list[int]) -> list[Link]:
    words = [candidate.words for candidate in links.mentions.candidates]
    rows = zip(words[links.first :], links.antecedents.tolist(), actions, strict=True)
    return [(own, words[antecedents[action - 1]]) for own, antecedents, action in rows if action]
