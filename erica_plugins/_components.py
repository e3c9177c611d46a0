"""Registers every component. AllenNLP imports this when a name is not registered yet."""

from allennlp.commands import test_install  # noqa: F401 (the search passes over names like this)
from allennlp.common.util import import_module_and_submodules

from erica_plugins import _old_paths

for package in ("allennlp.commands", "allennlp.training", "allennlp_models", "erica_plugins"):
    import_module_and_submodules(package)
_old_paths.import_all()
