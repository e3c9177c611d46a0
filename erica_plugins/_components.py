"""Registers every component. AllenNLP imports this when it first looks up a name."""

from allennlp.common.util import import_module_and_submodules

from erica_plugins import _old_paths

import_module_and_submodules("allennlp_models")
import_module_and_submodules("erica_plugins")
_old_paths.import_all()
