"""The changes that make AllenNLP import only what a run uses."""

from build_support.edit import Edit

_SLOW = "a library that is slow to import loads when it is used"


def _late(path: str, statement: str, *users: str) -> list[Edit]:
    """Moves an import from the top of a file to just before each of the lines `users`."""
    edits = [Edit(path, statement + "\n", "", _SLOW)]
    for line in users:
        indent = line[: -len(line.lstrip())]
        edits.append(Edit(path, line, f"{indent}{statement}\n\n{line}", _SLOW))
    return edits


def _for_types(path: str, module: str, name: str) -> list[Edit]:
    """For an import that only annotations use."""
    statement = f"from {module} import {name}\n"
    guarded = f"from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    {statement}"
    return [Edit(path, statement, guarded, _SLOW), Edit(path, f": {name}", f': "{name}"', _SLOW)]


def _on_demand(path: str, homes: dict[str, str]) -> list[Edit]:
    """Names that a module takes from their `homes` stay its own, and load when asked for."""
    first, *others = (f"from {home} import {name}\n" for name, home in homes.items())
    return [
        *(Edit(path, line, "", _SLOW) for line in others),
        Edit(path, first, _finder(homes), _SLOW),
    ]


def _finder(homes: dict[str, str]) -> str:
    for_types = "".join(f"    from {home} import {name}\n" for name, home in homes.items())
    return f"""from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
{for_types}
_HOMES = {homes!r}


def __getattr__(name):
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    if name == "__all__":
        return [name for name in (*globals(), *_HOMES) if name[0] != "_"]
    if "__path__" in globals() and name.isidentifier() and find_spec(__name__ + "." + name):
        return import_module(__name__ + "." + name)
    raise AttributeError(f"module {{__name__!r}} has no attribute {{name!r}}")


"""


_SELDOM_USED = "NLTK and scikit-learn take 100 MB, so they load when they are used"
_TREE_FOR_TYPES = (
    "from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    from nltk import Tree\n"
)
_EVALB = "training/metrics/evalb_bracketing_scorer.py"
_SELDOM_USED_LIBRARIES = [
    Edit("training/metrics/auc.py", "from sklearn import metrics\n", "", _SELDOM_USED),
    Edit(
        "training/metrics/auc.py",
        "        false_positive_rates, true_positive_rates, _ =",
        "        from sklearn import metrics\n\n"
        "        false_positive_rates, true_positive_rates, _ =",
        _SELDOM_USED,
    ),
    *(
        Edit(f"fairness/{name}.py", old, new, _SELDOM_USED)
        for name in ("bias_direction", "bias_mitigators")
        for old, new in [
            ("import sklearn\n", "import importlib\n"),
            ("sklearn.svm.", 'importlib.import_module("sklearn.svm").'),
        ]
    ),
    Edit(_EVALB, "from nltk import Tree\n", _TREE_FOR_TYPES, _SELDOM_USED),
    Edit(_EVALB, "List[Tree]", 'List["Tree"]', _SELDOM_USED),
    *(
        Edit("common/ontonotes.py", old, new, _SELDOM_USED, "allennlp_models")
        for old, new in [
            ("from nltk import Tree\n", _TREE_FOR_TYPES),
            ("Optional[Tree]", 'Optional["Tree"]'),
            ("parse_tree = Tree.", "from nltk import Tree\n\n            parse_tree = Tree."),
        ]
    ),
]

_TRANSFORMERS_AND_SCIPY = [
    *_for_types("data/vocabulary.py", "transformers", "PreTrainedTokenizer"),
    *_for_types(
        "data/tokenizers/pretrained_transformer_tokenizer.py", "transformers", "PreTrainedTokenizer"
    ),
    *_late(
        "data/data_loaders/data_collator.py",
        "from transformers.data.data_collator import DataCollatorForLanguageModeling",
        "        self._collator = ",
    ),
    *_late(
        "modules/token_embedders/pretrained_transformer_embedder.py",
        "from transformers import XLNetConfig",
        "        if isinstance(self.config, XLNetConfig):",
    ),
    *_late(
        "modules/transformer/activation_layer.py",
        "from transformers.models.bert.modeling_bert import ACT2FN",
        "            self.act_fn = ACT2FN",
    ),
    *_late(
        "training/metrics/spearman_correlation.py",
        "import scipy.stats as stats",
        "        spearman_correlation = stats.",
    ),
]

_FILES = "common/file_utils.py"
_EMBEDDING = "modules/token_embedders/embedding.py"
_CLOUD_CLIENTS = [
    Edit(
        _FILES,
        "from cached_path import (  # noqa: F401\n"
        "    resource_to_filename as _resource_to_filename,\n    check_tarfile,\n"
        "    is_url_or_existing_file,\n    find_latest_cached as _find_latest_cached,\n)\n",
        "from cached_path import check_tarfile\nfrom cached_path import is_url_or_existing_file\n",
        _SLOW,
    ),
    *_on_demand(
        _FILES,
        {
            "check_tarfile": "cached_path",
            "is_url_or_existing_file": "cached_path",
            "CacheFile": "cached_path.cache_file",
            "PathOrStr": "cached_path.common",
            "FileLock": "cached_path.file_lock",
        },
    ),
    *_late(
        _FILES,
        "import cached_path as _cached_path",
        "    return _cached_path.filename_to_url(",
        "    return str(\n        _cached_path.cached_path(",
    ),
    *_late(
        _FILES,
        "from cached_path.meta import Meta as _Meta",
        "        meta = _Meta(",
        "        meta = _Meta.from_path(",
    ),
    *(
        Edit(_FILES, old, new, _SLOW)
        for old, new in [
            ("_resource_to_filename(", 'import_module("cached_path").resource_to_filename('),
            ("= FileLock(", '= __getattr__("FileLock")('),
            ("with CacheFile(", 'with __getattr__("CacheFile")('),
            ("List[_Meta]", "list"),
            (": PathOrStr", ": Union[str, PathLike]"),
        ]
    ),
    Edit(
        _EMBEDDING,
        ", is_url_or_existing_file\n",
        "\nfrom allennlp.common import file_utils\n",
        _SLOW,
    ),
    Edit(_EMBEDDING, " is_url_or_existing_file(", " file_utils.is_url_or_existing_file(", _SLOW),
    *(
        Edit("data/vocabulary.py", old, new, _SLOW)
        for old, new in [
            (
                "import cached_path, FileLock\n",
                "import cached_path\n"
                "from contextlib import nullcontext\nfrom filelock import FileLock\n",
            ),
            (
                'with FileLock(os.path.join(directory, ".lock"), read_only_ok=True):',
                'lock = os.path.join(directory, ".lock")\n'
                "        place = lock if os.path.exists(lock) else directory\n"
                "        with FileLock(lock) if os.access(place, os.W_OK) else nullcontext():",
            ),
        ]
    ),
]

_TRAINING = {
    "Checkpointer": "checkpointer",
    "NoOpTrainer": "no_op_trainer",
    "TrainerCallback": "callbacks",
    "Trainer": "trainer",
    "GradientDescentTrainer": "gradient_descent_trainer",
}
_COMMANDS = {
    "BuildVocab": "build_vocab",
    "CachedPath": "cached_path",
    "Diff": "diff",
    "Evaluate": "evaluate",
    "FindLearningRate": "find_learning_rate",
    "Predict": "predict",
    "PrintResults": "print_results",
    "TestInstall": "test_install",
    "Train": "train",
    "CountInstances": "count_instances",
}
_PACKAGES = [
    edit
    for package, modules in {"training": _TRAINING, "commands": _COMMANDS}.items()
    for edit in _on_demand(
        f"{package}/__init__.py",
        {name: f"allennlp.{package}.{module}" for name, module in modules.items()},
    )
]

_ONE_COMPONENT = "a name that is registered already is used with no search for the others"
_LONE = "extract imports no other command or component"
_REGISTRY = [
    Edit(
        "common/registrable.py",
        "    @classmethod\n    def list_available(",
        """    @classmethod
    def list_imported(cls) -> List[str]:
        return list(Registrable._registry[cls])

    @classmethod
    def choices_for(cls, params) -> List[str]:
        name = params.params.get("type", cls.default_implementation)
        return [name] if name in cls.list_imported() else cls.list_available()

    @classmethod
    def list_available(""",
        _ONE_COMPONENT,
    ),
    Edit(
        "common/from_params.py",
        "as_registrable.list_available()",
        "as_registrable.choices_for(params)",
        _ONE_COMPONENT,
    ),
    Edit(
        "models/model.py",
        "Vocabulary.list_available()",
        "Vocabulary.choices_for(vocab_params)",
        _ONE_COMPONENT,
    ),
    Edit(
        "__main__.py",
        "    from allennlp.commands import main",
        "    from erica_plugins.commands.lone import import_lone_command\n\n"
        "    import_lone_command(sys.argv[1:])\n"
        "    from allennlp.commands import main",
        _LONE,
    ),
    *(
        Edit("commands/__init__.py", old, new, _LONE)
        for old, new in [
            (
                "    subcommands: Set[str] = set()\n",
                "    from erica_plugins.commands.lone import import_lone_command\n\n"
                "    lone = import_lone_command(sys.argv[1:])\n"
                "    subcommands: Set[str] = set()\n",
            ),
            ("sorted(Subcommand.list_available())", "lone or sorted(Subcommand.list_available())"),
            ("if not plugins_imported and ", "if not (lone or plugins_imported) and "),
        ]
    ),
]

LATE_IMPORTS = [
    *_SELDOM_USED_LIBRARIES,
    *_TRANSFORMERS_AND_SCIPY,
    *_CLOUD_CLIENTS,
    *_PACKAGES,
    *_REGISTRY,
]
