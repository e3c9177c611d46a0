from itertools import product
from math import log, prod

import pytest
import torch
from allennlp.predictors import Predictor

from erica_plugins.coref.antecedents import Links
from erica_plugins.coref.mentions import Mentions
from erica_plugins.coref.passages import passages
from erica_plugins.document import WordRange
from erica_plugins.formats.clusters import with_clusters
from erica_plugins.rewards.policy import resolved, sample_episode
from erica_plugins.rewards.reward import WorldKnowledge
from erica_plugins.text.segmentation import from_text
from tests.components import FirstWords

DOCUMENT = from_text("Ilsa Mara she")
ILSA, MARA, SHE = (WordRange(i, i + 1) for i in range(3))
STORED = "fixtures/rewards/model.tar.gz"


def window(scores, mention_scores=(1.0, 1.0, 1.0)):
    """`scores` are those of Mara for Ilsa, and of "she" for Ilsa and for Mara."""
    [passage] = passages(DOCUMENT, 10)
    candidates = [passage.candidate(i, i + 1) for i in range(3)]
    table = torch.cat([torch.full((1,), -torch.inf), scores])[
        torch.tensor([[0, 0], [1, 0], [2, 3]])
    ]
    mentions = Mentions(candidates, torch.tensor(mention_scores), torch.zeros(3, 1))
    return Links(mentions, 0, table, torch.tensor([[0, 1]] * 3), table)


def payoff(links):
    """It depends on the links together, as a real reward does."""
    clusters = resolved(DOCUMENT, links).entity_ranges()
    return 2.0 * (clusters == [[ILSA, SHE]]) - 1.0 * (clusters == [[ILSA, MARA, SHE]])


@pytest.mark.parametrize("exploration", [0.0, 0.1, 0.5])
def test_the_estimated_gradient_is_the_exact_one(exploration):
    scores = torch.tensor([0.3, -0.5, 0.8], requires_grad=True)

    def chances(logits):
        own = torch.cat([torch.zeros(1), logits]).softmax(0)
        return (1 - exploration) * own + exploration / len(own)

    mara = zip([[], [(MARA, ILSA)]], chances(scores[:1]), strict=True)
    she = zip([[], [(SHE, ILSA)], [(SHE, MARA)]], chances(scores[1:]), strict=True)
    outcomes = [(a + b, prod([p, q])) for (a, p), (b, q) in product(mara, she)]
    [exact] = torch.autograd.grad(sum(p * payoff(links) for links, p in outcomes), scores)

    generator, links = torch.Generator().manual_seed(1), window(scores)
    episodes = [sample_episode([links], exploration, generator) for _ in range(4000)]
    estimate = sum(payoff(e.links) * e.log_probability for e in episodes) / len(episodes)
    assert exact.abs().max() > 0.08
    torch.testing.assert_close(torch.autograd.grad(estimate, scores)[0], exact, atol=0.02, rtol=0)


def test_exploration_tries_likely_mentions_at_its_rate():
    links = window(torch.full((3,), -50.0), mention_scores=(1.0, -9.0, 1.0))
    generator = torch.Generator().manual_seed(1)
    taken = [link for _ in range(2000) for link in sample_episode([links], 0.1, generator).links]
    assert set(taken) == {(SHE, ILSA)}
    assert len(taken) / 2000 == pytest.approx(0.1 / 2, abs=0.015)


def test_entropy_and_the_greedy_links():
    episode = sample_episode([window(torch.tensor([50.0, 0.0, 0.0]))], 0.1, torch.Generator())
    assert episode.entropy == pytest.approx(log(3) / 3)
    assert episode.greedy_links == [(MARA, ILSA)]


def test_the_reward_sums_the_rewritten_triples_that_hold_a_coreferent_mention():
    document = from_text("Ilsa Voss founded Kelvar. Tobin visited Tessick. She visited Orvale.")
    linked = with_clusters(document, [[WordRange(0, 2), WordRange(9, 10)]])
    predictor = Predictor.from_path(STORED)
    expected = sum(
        predictor.predict_json({"subject": "Ilsa Voss", "relation": r, "object": o})["score"]
        for r, o in (("founded", "Kelvar"), ("visited", "Orvale"))
    )
    extractor = FirstWords()
    assert WorldKnowledge(STORED, extractor)(linked) == (pytest.approx(expected), 2)
    assert WorldKnowledge(STORED, extractor, 0.5)(linked).reward == pytest.approx(
        expected - 1, abs=1e-6
    )
    assert WorldKnowledge(STORED, extractor)(with_clusters(document, [])) == (0, 0)
    assert extractor.parsed == ["Ilsa Voss founded Kelvar.", "Ilsa Voss visited Orvale."]
