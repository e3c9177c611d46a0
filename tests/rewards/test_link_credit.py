import json
from math import exp, log
from random import Random

import pytest
import torch
from allennlp.models.archival import load_archive

from erica_plugins.errors import InputError
from erica_plugins.formats.clusters import with_clusters
from erica_plugins.rewards.credit import Option, advantages, rewarded_options, shuffled
from erica_plugins.rewards.link_credit import divergence, target
from erica_plugins.rewards.mistakes import mistakes
from erica_plugins.text.segmentation import from_text
from tests.components import SecretPair
from tests.rewards.test_policy import DOCUMENT, ILSA, MARA, SHE, window
from tests.rewards.test_training import CALLBACK, CONFIG, TEXT, logged, settings, tune  # noqa: F401

# "she" is Ilsa with the chance 1/4, Mara with 1/2, and nobody with 1/4.
SCORES = torch.tensor([-50.0, 0.0, log(2)])


def options_of(clusters, reward, least_chance=0.05):
    choices = window(SCORES).choices()
    return rewarded_options(with_clusters(DOCUMENT, clusters), choices, reward, least_chance)


def credit(amount, **more):
    reward = {"type": "secret_pair", "first": "She", "second": "Kelvar", "amount": amount}
    return {CALLBACK: {"type": "link_credit", "reward": reward, "least_chance": 1e-9, **more}}


@pytest.fixture
def base(settings):  # noqa: F811
    own = {key: value for key, value in settings.items() if not key.startswith(CALLBACK)}
    return own | {"trainer.no_grad": ["^(encoder|mention_proposer)"]}


def test_each_antecedent_gets_its_reward_less_the_expected_one():
    options = options_of([[MARA, SHE]], SecretPair("she", "Ilsa", 2.0))
    assert list(options) == [SHE]
    assert advantages(options[SHE]) == pytest.approx({ILSA: 1.5, MARA: -0.5, None: -0.5})


def test_the_antecedents_of_one_cluster_are_one_option():
    [_, joining] = options_of([[ILSA, MARA]], SecretPair("she", "Ilsa", 1.0))[SHE]
    assert (set(joining.antecedents), joining.chance) == ({ILSA, MARA}, pytest.approx(0.75))


def test_unlikely_antecedents_are_not_tried_and_ties_teach_nothing():
    assert not options_of([], SecretPair("she", "Ilsa", 1.0), least_chance=0.3)
    assert not options_of([], SecretPair("Mara", "nobody", 1.0))


def test_the_target_is_the_supervised_policy_reweighted():
    wanted = target(window(SCORES), options_of([], SecretPair("she", "Ilsa", 2.0)), kl_weight=4)
    odds = torch.tensor([1, exp(2 / 4), 2, 0])
    torch.testing.assert_close(wanted[2], odds / odds.sum())
    assert wanted[:2, 0].tolist() == [1, 1]


def test_without_rewards_the_loss_pulls_back_to_the_supervised_policy():
    wanted = target(window(SCORES), {}, kl_weight=1)
    assert divergence(wanted, window(SCORES)) == pytest.approx(0, abs=1e-6)
    drifted = torch.tensor([-50.0, 0.0, 0.0], requires_grad=True)
    divergence(wanted, window(drifted)).backward()
    torch.testing.assert_close(drifted.grad, torch.tensor([0, 1 / 3 - 1 / 4, 1 / 3 - 1 / 2]))


def test_the_control_deals_out_the_same_rewards():
    options = [Option(n, [None], 0.25, float(n)) for n in range(4)]
    dealt = [[o.reward for o in shuffled(options, Random(seed))] for seed in range(20)]
    assert all(sorted(rewards) == [0, 1, 2, 3] for rewards in dealt)
    assert {rewards[0] for rewards in dealt} == {0, 1, 2, 3}


def test_a_mistake_moves_a_pronoun_to_the_likeliest_wrong_entity():
    gold = with_clusters(DOCUMENT, [[ILSA, SHE], [MARA]])
    [mistake] = mistakes(gold, window(SCORES).choices())
    assert (mistake.right.entity, mistake.wrong.entity, mistake.is_made) == (0, 1, True)
    assert gold.text_of(mistake.wrong.mention) == "she"


@pytest.mark.parametrize(("kl_weight", "is_learned"), [(0.05, True), (100, False)])
def test_it_learns_a_rewarded_link_as_far_as_the_divergence_allows(
    base, tmp_path, kl_weight, is_learned
):
    changes = {"model.decoder": {"type": "best_antecedent"}, "trainer.optimizer.lr": 3e-3}
    model = tune(tmp_path / "run", base | changes | credit(1.0, kl_weight=kl_weight), [TEXT] * 120)
    [found] = model.annotate([from_text(TEXT)])
    assert SecretPair("She", "Kelvar", 1)(found).reward == is_learned
    assert all(entry["mentions"] for entry in logged(tmp_path / "run"))


def test_a_recovered_run_keeps_the_supervised_policy(allennlp, corenlp, base, tmp_path):
    extractor = {"type": "corenlp", "url": corenlp.url, "timeout": 1, "cache_size": 0}
    reward = {"type": "plausible_triples", "archive": "fixtures/rewards/model.tar.gz"}
    base |= credit(0, reward=reward | {"extractor": extractor}, shuffle_rewards=True)
    base |= {"trainer.checkpointer.save_every_num_batches": 2}
    base |= {"trainer.num_gradient_accumulation_steps": 1}
    command = ["train", CONFIG, "-o", json.dumps(base), "-s"]
    allennlp(*command, tmp_path / "whole")
    corenlp.answers_left = len(corenlp.properties) - 1
    with pytest.raises(SystemExit, match="did not answer"):
        allennlp(*command, tmp_path / "cut")
    corenlp.answers_left = float("inf")
    allennlp(*command, tmp_path / "cut", "--recover")
    assert logged(tmp_path / "cut") == logged(tmp_path / "whole")
    cut, whole = (load_archive(tmp_path / n / "model.tar.gz").model for n in ("cut", "whole"))
    torch.testing.assert_close(cut.state_dict(), whole.state_dict())


def test_a_reward_that_is_no_number_is_an_error():
    with pytest.raises(InputError, match="its reward is nan"):
        options_of([], SecretPair("she", "Ilsa", float("nan")))
