import json
from math import isfinite
from statistics import fmean, pstdev

import pytest
import torch
from allennlp.commands.train import train_model_from_file
from allennlp.models.archival import load_archive

from erica_plugins.text.segmentation import from_text
from tests.components import SecretPair
from tests.helpers import write_lines

CONFIG = "fixtures/coref_rl/experiment.jsonnet"
CALLBACK = "trainer.callbacks.1"
TEXT = "Ilsa Voss founded Kelvar. She left it."


@pytest.fixture
def settings(coref_run):
    """Overrides that start from the supervised fixture, and need no parser."""
    start = str(coref_run[1] / "model.tar.gz")
    reward = {"archive": "fixtures/rewards/model.tar.gz", "extractor": "first_words"}
    return {
        "model.pretrained_file": start,
        "vocabulary": {"type": "from_files", "directory": start},
        "validation_data_path": None,
        "datasets_for_vocab_creation": [],
        "trainer.num_epochs": 1,
        f"{CALLBACK}.reward": reward,
    }


def tune(folder, settings, texts=None, **options):
    if texts:
        path = write_lines(folder.with_suffix(".jsonl"), [{"text": text} for text in texts])
        reader = {"type": "coreference_rl", "documents": len(texts)}
        settings = settings | {"train_data_path": str(path), "dataset_reader": reader}
    return train_model_from_file(CONFIG, folder, settings, **options).eval()


def logged(folder):
    return [json.loads(line) for line in (folder / "rewards.jsonl").read_text().splitlines()]


def test_the_fixture_trains_and_predicts(english, allennlp, tmp_path):
    allennlp("train", CONFIG, "-s", tmp_path / "run")
    assert len(logged(tmp_path / "run")) == 16 and any(
        e["triples"] for e in logged(tmp_path / "run")
    )
    source = write_lines(tmp_path / "in.jsonl", [{"text": TEXT}])
    assert "resolved" in json.loads(allennlp("predict", tmp_path / "run/model.tar.gz", source))


@pytest.mark.parametrize("greedy_baseline", [False, True])
def test_it_learns_links_that_only_the_reward_knows(coref_run, settings, tmp_path, greedy_baseline):
    def is_linked(model):
        return bool(SecretPair("She", "Kelvar", 1)(model.annotate([from_text(TEXT)])[0]).reward)

    def tuned(name, amount, start, documents):
        reward = {"type": "secret_pair", "first": "She", "second": "Kelvar", "amount": amount}
        changes = {
            f"{CALLBACK}.reward": reward,
            f"{CALLBACK}.greedy_baseline": greedy_baseline,
            "model.pretrained_file": str(start / "model.tar.gz"),
            "model.decoder": {"type": "best_antecedent"},
            "trainer.optimizer.lr": 2e-3,
        }
        return tune(tmp_path / name, settings | changes, [TEXT] * documents)

    assert not is_linked(coref_run[0])
    # Paid for much longer, the link becomes so sure that no gradient reaches it.
    assert is_linked(tuned("paid", 1.0, start=coref_run[1], documents=250))
    assert not is_linked(tuned("fined", -1.0, start=tmp_path / "paid", documents=300))


@pytest.mark.parametrize("texts", [["."] * 4, ["It rained."] * 4, ["Hi", TEXT, "\u200b Ilsa"]])
def test_no_links_no_triples_or_a_constant_reward_give_a_finite_update(settings, tmp_path, texts):
    model = tune(tmp_path / "run", settings, texts)
    assert all(parameter.isfinite().all() for parameter in model.parameters())
    entries = logged(tmp_path / "run")
    assert len(entries) == len(texts)
    assert all(isfinite(entry[key]) for entry in entries for key in ("advantage", "entropy"))


@pytest.mark.parametrize("shuffled", [False, True])
def test_rewards_are_normalised_by_the_last_raw_ones(settings, tmp_path, shuffled):
    changes = {"window": 5, "greedy_baseline": False, "shuffle_rewards": shuffled}
    changes |= {"exploration": 0.5}
    changes = {f"{CALLBACK}.{key}": value for key, value in changes.items()}
    tune(tmp_path / "run", settings | changes, [TEXT] * 12)
    *earlier, last = logged(tmp_path / "run")
    rewards = [entry["reward"] for entry in (*earlier, last)]
    for index, entry in list(enumerate(logged(tmp_path / "run")))[5:]:
        window = rewards[index - 4 : index + 1]
        given = entry["advantage"] * pstdev(window) + fmean(window)
        sources = rewards[index - 5 : index] if shuffled else [entry["reward"]]
        assert min(abs(given - reward) for reward in sources) < 1e-5
    assert len(set(rewards)) > 3


def test_a_run_that_a_slow_server_stopped_recovers_exactly(allennlp, corenlp, settings, tmp_path):
    extractor = {"type": "corenlp", "url": corenlp.url, "timeout": 1, "cache_size": 0}
    settings[f"{CALLBACK}.reward"]["extractor"] = extractor
    settings |= {"trainer.checkpointer.save_every_num_batches": 2, f"{CALLBACK}.exploration": 0.5}
    settings |= {"trainer.num_gradient_accumulation_steps": 1}
    command = ["train", CONFIG, "-o", json.dumps(settings), "-s"]
    allennlp(*command, tmp_path / "whole")
    corenlp.answers_left = len(corenlp.properties) - 1
    with pytest.raises(SystemExit, match="did not answer in 1 seconds"):
        allennlp(*command, tmp_path / "cut")
    assert list((tmp_path / "cut").glob("training_state*"))
    corenlp.answers_left, before = float("inf"), len(corenlp.properties)
    allennlp(*command, tmp_path / "cut", "--recover")
    assert len(corenlp.properties) - before < before / 3
    assert logged(tmp_path / "cut") == logged(tmp_path / "whole")
    cut, whole = (load_archive(tmp_path / n / "model.tar.gz").model for n in ("cut", "whole"))
    torch.testing.assert_close(cut.state_dict(), whole.state_dict())


def test_algorithm_1(allennlp, settings, tmp_path):
    rewards = [f"fixtures/reward_{name}/experiment.jsonnet" for name in ("kg", "text", "joint")]
    command = ["distill", CONFIG, "--rewards", *rewards, "-s", tmp_path, "-o"]
    archives = json.loads(allennlp(*command, json.dumps(settings)))
    assert len(archives) == 9
    last = load_archive(archives["coref_distill"]).config
    assert last["model"]["pretrained_file"] == archives["coref_average"]
    assert last["trainer"]["callbacks"][1]["reward"]["archive"] == archives["reward_distill"]
    assert len({str(logged(tmp_path / f"coref_{name}")) for name in ("kg", "text", "joint")}) == 3

    finished = (tmp_path / "coref_kg/model.tar.gz").stat().st_mtime_ns
    allennlp(*command, json.dumps(settings))
    assert (tmp_path / "coref_kg/model.tar.gz").stat().st_mtime_ns == finished
    with pytest.raises(SystemExit, match="coref_kg: holds a run with other settings"):
        allennlp(*command, json.dumps(settings | {"trainer.num_epochs": 2}))
