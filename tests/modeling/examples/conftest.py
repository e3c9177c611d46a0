from functools import cache

import pytest
from allennlp.commands.train import train_model_from_file


@pytest.fixture(scope="session")
def task_run(tmp_path_factory):
    """Trains a task's fixture config, once, and gives the folder of its run."""

    @cache
    def run(task):
        folder = tmp_path_factory.mktemp(task)
        train_model_from_file(f"fixtures/{task}/experiment.jsonnet", folder)
        return folder

    return run
