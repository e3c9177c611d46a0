import gc
import logging
import multiprocessing
import os
import shutil
import sys
from functools import cache
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from tests.mock_corenlp import MockCoreNlp

pytest_plugins = ["tests.components"]

ROOT = Path(__file__).parent.parent

# The tests run in two processes, on tensors too small to gain from threads.
os.environ["OMP_NUM_THREADS"] = "1"
torch.set_num_threads(1)
# With PyTorch and transformers loaded, a full collection takes most of a second.
gc.set_threshold(50_000, 20, 100)
# Ray's workers otherwise wait for every other process.
os.environ["RAY_worker_niceness"] = "0"  # noqa: SIM112

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _run_from_the_root():
    """Configs name their files from the project's root."""
    os.chdir(ROOT)


@pytest.fixture(scope="session", autouse=True)
def _keep_exports_out_of_the_home_folder(tmp_path_factory):
    from allennlp.common import file_utils

    file_utils.CACHE_ROOT = os.environ["ALLENNLP_CACHE_ROOT"] = str(
        tmp_path_factory.mktemp("cache")
    )


@pytest.fixture(autouse=True)
def _undo_allennlp_logging():
    """Training points the root logger at streams and files that end with the test."""
    yield
    logging.getLogger().handlers.clear()


@pytest.fixture
def allennlp(monkeypatch, capsys):
    """Runs the command in this process, and returns its standard output."""
    from allennlp.__main__ import run

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["allennlp", *map(str, arguments)])
        capsys.readouterr()
        run()
        return capsys.readouterr().out

    return command


@pytest.fixture
def allennlp_process(monkeypatch):
    """Starts the command in a process that a test may kill. A fork spares it the imports."""
    from allennlp.__main__ import run

    started = []

    def start(*arguments):
        monkeypatch.setattr(sys, "argv", ["allennlp", *map(str, arguments)])
        started.append(multiprocessing.get_context("fork").Process(target=run))
        started[-1].start()
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.join()


@pytest.fixture(scope="session")
def relation_run(tmp_path_factory):
    """The model that the fixture config trains, and the folder of its run."""
    from allennlp.commands.train import train_model_from_file

    folder = tmp_path_factory.mktemp("docred")
    return train_model_from_file("fixtures/docred/experiment.jsonnet", folder).eval(), folder


@pytest.fixture(scope="session")
def relation_archive(relation_run):
    return relation_run[1] / "model.tar.gz"


@pytest.fixture(scope="session")
def relation_predictor(relation_archive):
    from allennlp.predictors import Predictor

    return Predictor.from_path(relation_archive)


@pytest.fixture(scope="session")
def coref_run(tmp_path_factory):
    from allennlp.commands.train import train_model_from_file

    folder = tmp_path_factory.mktemp("coref")
    return train_model_from_file("fixtures/coref/experiment.jsonnet", folder).eval(), folder


@pytest.fixture(scope="session")
def english():
    """Skips a test that needs spaCy's pipeline, which `make parser` installs."""
    pytest.importorskip("en_core_web_sm")


@pytest.fixture
def corenlp():
    with MockCoreNlp() as server:
        yield server


@pytest.fixture(scope="session")
def roberta_folder(tmp_path_factory):
    from tests.tiny_encoders import write_roberta

    folder = tmp_path_factory.mktemp("roberta")
    write_roberta(folder)
    return folder


@pytest.fixture(scope="session")
def partnered_archive(relation_archive, roberta_folder, tmp_path_factory):
    """The tiny RoBERTa, with the encoder of `relation_archive` as its partner."""
    from allennlp.commands.train import train_model_from_file

    from tests.helpers import with_partner

    folder = tmp_path_factory.mktemp("partnered")
    overrides = with_partner(relation_archive, roberta_folder)
    train_model_from_file("fixtures/docred/experiment.jsonnet", folder, overrides)
    return folder / "model.tar.gz"


@pytest.fixture(scope="session")
def real_data(tmp_path_factory):
    """Unpacks a public data set from beside the checkout, or skips the test."""

    @cache
    def unpack(name):
        archive = ROOT.parent / "shared" / "data" / f"{name}.tar.xz"
        if not archive.exists():
            pytest.skip(f"needs the data set {name}")
        folder = tmp_path_factory.mktemp(name)
        shutil.unpack_archive(archive, folder)
        return folder / name

    return unpack
