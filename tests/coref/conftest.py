import pytest
from allennlp.predictors import Predictor


@pytest.fixture(scope="session")
def archive(coref_run):
    return coref_run[1] / "model.tar.gz"


@pytest.fixture(scope="session")
def predictor(archive):
    return Predictor.from_path(archive)
