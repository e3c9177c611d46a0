import torch

from erica_plugins.coref.antecedents import AntecedentScorer
from erica_plugins.coref.mentions import Mentions
from erica_plugins.coref.passages import passages
from erica_plugins.text.segmentation import from_text


def links(lowest, training=False):
    torch.manual_seed(0)
    (passage,) = passages(from_text("Ilsa met Tobin and she left him"), 100)
    candidates = [passage.candidate(start, start + 1) for start in range(7)]
    mentions = Mentions(candidates, 3 * torch.randn(7), torch.randn(7, 8))
    scorer = AntecedentScorer(8, 0, lowest_coarse_score=lowest).train(training)
    with torch.no_grad():
        return scorer(mentions, 2, 0)


def test_a_hopeless_pair_keeps_its_coarse_score_but_not_in_training():
    every, some = links(-torch.inf), links(-2.0)
    coarse = every.coarse.gather(1, every.antecedents)
    hopeless = coarse.isfinite() & (coarse <= -2)
    assert hopeless.any() and (every.scores != coarse)[hopeless].all()
    torch.testing.assert_close(some.scores, torch.where(hopeless, coarse, every.scores))
    assert torch.equal(links(-2.0, training=True).scores, every.scores)
    assert torch.equal(links(torch.inf).scores, coarse)
