"""Programs and configs that were written against a release keep working."""

import inspect
import pickle
import subprocess
import sys
from functools import cached_property
from importlib import import_module
from pathlib import Path

import pytest
from allennlp.common import Registrable
from allennlp.common.util import import_module_and_submodules
from allennlp.training.optimizers import Optimizer

import erica_plugins._components  # noqa: F401
from erica_plugins._moves import MODULES

RELEASES = sorted(Path(__file__).parents[1].glob("fixtures/released/names-*.txt"))


def check(line):
    path, _, entry = line.partition(":")
    found = import_module(path)
    entry, _, registered = entry.partition("@")
    name, is_function, parameters = entry.partition("(")
    for part in filter(None, name.split(".")):
        declared = (vars(c).get("__annotations__", {}) for c in getattr(found, "__mro__", ()))
        if not hasattr(found, part) and any(part in names for names in declared):
            return  # A field with no default is no attribute of its class.
        found = getattr(found, part)
    if registered:
        bases = [base for base in found.__mro__ if base in Registrable._registry]
        assert any(Registrable._registry[b].get(registered, [None])[0] is found for b in bases)
    if is_function and not isinstance(found, property | cached_property):
        check_signature(found, parameters.rstrip(")").replace(",", " ").split())


def check_signature(function, old):
    """Every old call binds: by position and by name, with its defaults and without."""
    now = inspect.signature(inspect.unwrap(function))
    now = now.replace(parameters=[p for p in now.parameters.values() if p.name != "self"])
    positional = old[: old.index("*")] if "*" in old else old
    assert list(now.parameters)[: len(positional)] == [name.rstrip("=") for name in positional]
    now.bind(**{name.rstrip("="): None for name in old if name != "*"})
    now.bind(**{name: None for name in old if name[-1] not in "=*"})


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_every_public_name_is_at_its_old_path(release):
    lines, broken = release.read_text().splitlines(), []
    for line in lines:
        try:
            check(line)
        except (ImportError, AttributeError, AssertionError, TypeError) as error:
            broken.append(f"{line}: {error!r}")
    assert lines and not broken, "\n".join(broken)


@pytest.mark.parametrize(
    "line",
    [
        "erica_plugins.absent",
        "erica_plugins.tasks.absent",
        "erica_plugins.relations.pairs:absent",
        "erica_plugins.files:open_text(errors=, path)",
        "erica_plugins.files:open_text(path=)",
        "erica_plugins.relations.model:RelationExtractor@absent",
    ],
)
def test_the_check_notices_a_break(line):
    with pytest.raises((ImportError, AttributeError, AssertionError, TypeError)):
        check(line)


def test_an_old_path_gives_the_same_module_and_loads_nothing_twice():
    import_module_and_submodules("erica_plugins.tasks")  # What --include-package does.
    for old, new in [*MODULES.items(), ("tasks.model", "modeling.examples.model")]:
        module = import_module(f"erica_plugins.{new}")
        assert module.__name__ == module.__spec__.name == f"erica_plugins.{new}"
        if not new.startswith(f"{old}."):
            assert import_module(f"erica_plugins.{old}") is module


def test_every_form_of_import_and_python_m_work_in_a_new_process():
    code = """
import runpy, sys
assert runpy.run_module("erica_plugins.ratios", run_name="__main__")["f1"](1, 1) == 1
import erica_plugins.knowledge.rows
from erica_plugins import archives, ratios
from erica_plugins.downloads import splits
from erica_plugins.knowledge import corpus
from erica_plugins.knowledge.corpus import *
assert erica_plugins.knowledge.rows.Triple and ratios.f1 and splits.split_mrpc and archives.pack
assert corpus.read_shard is read_shard
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_pickles_and_dotted_types_take_old_paths():
    from erica_plugins.knowledge.corpus.storage import Manifest
    from erica_plugins.knowledge.kb.rows import Triple
    from erica_plugins.modeling.optimizer import FusedAdamW

    assert pickle.loads(b"cerica_plugins.knowledge.rows\nTriple\n.") is Triple
    assert pickle.loads(b"cerica_plugins.knowledge.corpus\nManifest\n.") is Manifest
    assert Optimizer.by_name("erica_plugins.encoding.optimizer.FusedAdamW") is FusedAdamW
