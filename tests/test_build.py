import subprocess
import sys
from pathlib import Path

import allennlp
import pytest
from allennlp.common.util import import_module_and_submodules

from build_support.edits import EDITS, Edit
from build_support.upstream import apply


def test_an_edit_that_matches_nothing_fails_the_build(tmp_path):
    (tmp_path / "allennlp").mkdir()
    (tmp_path / "allennlp/a.py").write_text("x = 1\n")
    with pytest.raises(RuntimeError, match="nothing matches 'y = 1'"):
        apply(Edit("a.py", "y = 1", "y = 2", "a reason"), tmp_path)


def test_the_licence_and_every_change_are_shipped():
    package = Path(allennlp.__file__).parent
    assert "Apache License" in (package / "LICENSE").read_text()
    for edit in EDITS:
        notice = (package.with_name(edit.package) / "NOTICE").read_text()
        assert f"{edit.path}: {edit.reason}" in notice


def test_finding_components_runs_no_namesake_of_a_subpackage(tmp_path, monkeypatch):
    (tmp_path / "modeling.py").write_text("raise SystemExit('a script of the user ran')")
    monkeypatch.syspath_prepend(tmp_path)
    import_module_and_submodules("erica_plugins")
    assert "modeling" not in sys.modules


def test_what_loads_on_demand_is_where_it_was(tmp_path):
    from allennlp import commands, training
    from allennlp.common.file_utils import FileLock, LocalCacheResource, inspect_cache

    assert training.Trainer is training.trainer.Trainer and commands.Train is commands.train.Train
    assert {"main", "Train"} <= {*commands.__all__}
    assert not hasattr(training, "nothing") and FileLock.__module__.startswith("cached_path")
    with LocalCacheResource("r", "1", str(tmp_path)) as resource, resource.writer() as file:
        file.write("cached")
    inspect_cache(cache_dir=tmp_path)
    assert resource.cached()


def test_a_new_program_finds_every_name_whatever_it_has_imported():
    program = """
from allennlp.common import Params
from allennlp.training.trainer import Trainer
from allennlp.training.callbacks import TrainerCallback
TrainerCallback.from_params(Params({"type": "learn_rules"}), serialization_dir="")
from allennlp.commands import Subcommand
print(*Trainer.list_available(), *Subcommand.list_available())
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert {"gradient_descent", "no_op", "diff", "query"} <= {*done.stdout.decode().split()}
