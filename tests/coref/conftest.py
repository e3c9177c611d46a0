import pytest
from allennlp.commands.train import train_model_from_file
from allennlp.predictors import Predictor


@pytest.fixture(scope="session")
def coref_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coref")
    return train_model_from_file("fixtures/coref/experiment.jsonnet", folder).eval(), folder


@pytest.fixture(scope="session")
def archive(coref_run):
    return coref_run[1] / "model.tar.gz"


@pytest.fixture(scope="session")
def predictor(archive):
    return Predictor.from_path(archive)
