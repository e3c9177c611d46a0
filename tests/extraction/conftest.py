import json

import pytest


@pytest.fixture
def extract(allennlp, relation_archive):
    def run(*arguments):
        printed = allennlp("extract", "--model", relation_archive, "--no-coref", *arguments)
        return [json.loads(line) for line in printed.splitlines()]

    return run
