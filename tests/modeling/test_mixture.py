import json
from collections import Counter

import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader

from erica_plugins.modeling.field import document_of
from erica_plugins.modeling.warm_start import allowing_new_weights


@pytest.fixture
def paths(tmp_path):
    for name in "ab":
        records = [{"text": f"{name}{n}", "entities": [], "relations": []} for n in range(8)]
        (tmp_path / name).write_text("\n".join(map(json.dumps, records)))
    return {name: str(tmp_path / name) for name in "ab"}


def mixture(**parts):
    settings = {"type": "mixture", "reader": {"type": "docred"}, "parts": parts}
    return DatasetReader.from_params(Params(settings))


def texts(reader, path):
    return [document_of(instance).text for instance in reader.read(path)]


def test_a_weight_is_the_number_of_passes(paths):
    counts = Counter(texts(mixture(a={"weight": 2}, b={"weight": 0.25}), paths))
    assert sorted(counts.values()) == [1] * 2 + [2] * 8


def test_the_next_epoch_or_stage_goes_on_with_unseen_records(paths):
    reader = mixture(a={"weight": 0.5}, b={"weight": 0})
    first, second = texts(reader, paths), texts(reader, paths)
    assert sorted(first + second) == [f"a{n}" for n in range(8)]
    later = mixture(a={"weight": 0.5, "start": 0.5}, b={"weight": 0})
    assert sorted(texts(later, paths)) == sorted(second)


def test_a_plain_path_is_read_in_order_and_a_misspelt_part_is_refused(paths):
    assert texts(mixture(c={}), paths["b"]) == [f"b{n}" for n in range(8)]
    with pytest.raises(ConfigurationError, match="no file for the part 'c'"):
        texts(mixture(c={}), paths)


def test_a_layer_with_new_inputs_starts_with_its_old_outputs():
    old = torch.nn.ModuleList([torch.nn.Linear(2, 3)])
    new = torch.nn.ModuleList([torch.nn.Linear(4, 3), torch.nn.Linear(1, 1)])
    with allowing_new_weights(new):
        new.load_state_dict(old.state_dict())
    inputs = torch.randn(4)
    torch.testing.assert_close(new[0](inputs), old[0](inputs[:2]))
    with pytest.raises(RuntimeError):
        new.load_state_dict(old.state_dict())
