"""Every change that the build makes to AllenNLP 2.10.1, with its reason."""

from build_support.edit import Edit
from build_support.late_imports import LATE_IMPORTS


def _drop(path: str, line: str) -> Edit:
    return Edit(path, line + "\n", "", "it imported a removed module")


KEPT_MODELS = ("__init__.py", "version.py", "common", "coref")

REMOVALS = {
    "needs torchvision": ["modules/vision", "data/image_loader.py"],
    "needs fairscale": [
        "nn/parallel/fairscale_fsdp_accelerator.py",
        "nn/checkpoint/fairscale_checkpoint_wrapper.py",
    ],
    "the hub client's API has changed": ["common/push_to_hf.py", "commands/push_to_hf.py"],
    "needs checklist": [
        "confidence_checks/task_checklists",
        "sanity_checks/task_checklists",
        "commands/checklist.py",
        "commands/_checklist_internal.py",
        "common/testing/checklist_test.py",
    ],
    "needs wandb": ["training/callbacks/wandb.py"],
}

_IMPORTS = [
    _drop(
        "data/__init__.py", "from allennlp.data.image_loader import ImageLoader, TorchImageLoader"
    ),
    _drop(
        "nn/parallel/__init__.py",
        "from allennlp.nn.parallel.fairscale_fsdp_accelerator import (\n"
        "    FairScaleFsdpAccelerator,\n    FairScaleFsdpWrappedModel,\n)",
    ),
    _drop(
        "nn/checkpoint/__init__.py",
        "from allennlp.nn.checkpoint.fairscale_checkpoint_wrapper import "
        "FairScaleCheckpointWrapper",
    ),
    _drop("common/__init__.py", "from allennlp.common.push_to_hf import push_to_hf"),
    _drop("commands/__init__.py", "from allennlp.commands.push_to_hf import PushToHf"),
    _drop("commands/__init__.py", "from allennlp.commands.checklist import CheckList"),
    _drop(
        "training/callbacks/__init__.py",
        "from allennlp.training.callbacks.wandb import WandBCallback",
    ),
]

_CURRENT_LIBRARIES = [
    Edit(
        "data/tokenizers/pretrained_transformer_tokenizer.py",
        ".encode_plus(",
        "(",
        "encode_plus is gone in transformers 5",
    ),
    *(
        Edit(
            "data/tokenizers/pretrained_transformer_tokenizer.py",
            f"model_name, add_special_tokens={value}, ",
            "model_name, ",
            "transformers 5 refuses add_special_tokens as a setting",
        )
        for value in (False, True)
    ),
    Edit(
        "data/token_indexers/pretrained_transformer_indexer.py",
        "self._tokenizer.build_inputs_with_special_tokens(segment)",
        "[t.text_id for t in self._allennlp_tokenizer.single_sequence_start_tokens] + segment"
        " + [t.text_id for t in self._allennlp_tokenizer.single_sequence_end_tokens]",
        "build_inputs_with_special_tokens is gone in transformers 5",
    ),
    *(
        Edit("training/optimizers.py", old, new, "AdamW is gone in transformers 5")
        for old, new in [
            ("transformers.AdamW", "torch.optim.AdamW"),
            ("        correct_bias: bool = True,\n", ""),
            ("            correct_bias=correct_bias,\n", ""),
        ]
    ),
    Edit(
        "training/learning_rate_schedulers/pytorch_lr_schedulers.py",
        "            verbose=verbose,\n",
        "",
        "torch's schedulers no longer take verbose",
    ),
    Edit(
        "training/gradient_descent_trainer.py",
        "amp.autocast(self._use_amp)",
        'torch.autocast("cuda", enabled=self._use_amp)',
        "torch.cuda.amp.autocast is deprecated",
    ),
    *(
        Edit("common/from_params.py", old, new, "constructors may be annotated `X | None`")
        for old, new in [
            ("import inspect\n", "import inspect\nfrom types import UnionType\n"),
            (
                "    if origin == Union:\n        return Union[",
                "    if origin == Union or isinstance(annotation, UnionType):\n"
                "        return Union[",
            ),
        ]
    ),
]

_PLUGIN = [
    Edit(
        "common/plugins.py",
        'DEFAULT_PLUGINS = ("allennlp_models",',
        'DEFAULT_PLUGINS = ("erica_plugins", "allennlp_models",',
        "the plugin loads from any folder, with no flag",
    ),
    *(
        Edit(path, old, new + old, "the plugin's types need no import in Python")
        for path, old, new in [
            (
                "common/registrable.py",
                "        keys = list(Registrable._registry[cls].keys())\n",
                "        import erica_plugins._components\n\n",
            ),
            (
                "common/registrable.py",
                "        if name in Registrable._registry[cls]:\n",
                "        if name not in Registrable._registry[cls]:\n"
                "            import erica_plugins._components\n",
            ),
            (
                "common/from_params.py",
                "        registered_subclasses = Registrable._registry.get(cls)\n",
                "        if is_base_registrable(cls) and cls not in Registrable._registry:\n"
                "            import erica_plugins._components\n",
            ),
        ]
    ),
]

_SAFE_ARCHIVES = [
    *(
        Edit("common/registrable.py", old, new, "a dotted type name imports and calls nothing else")
        for old, new in [
            ("import importlib\n", "import sys\n"),
            (
                "importlib.import_module(submodule)\n            except ModuleNotFoundError:",
                "sys.modules[submodule]\n            except KeyError:",
            ),
            (
                "but unable to import module {submodule}",
                "but module {submodule} is not imported: pass it with --include-package",
            ),
            (
                "subclass = getattr(module, class_name)\n",
                "subclass = vars(module).get(class_name)\n"
                "                if not (isinstance(subclass, type)"
                " and issubclass(subclass, cls)):\n"
                "                    raise AttributeError(class_name)\n",
            ),
        ]
    ),
    Edit(
        "nn/util.py",
        "    state = torch.load(path, map_location=device_mapping(cuda_device))",
        "    from erica_plugins.archives.weights import read_weights\n\n"
        "    state = read_weights(path, device_mapping(cuda_device))",
        "weights are checked, and never unpickled as code",
    ),
    *(
        Edit("models/archival.py", old, new, "archives are checked before they are used")
        for old, new in [
            (
                "logger = logging.getLogger(__name__)\n",
                "from erica_plugins import errors, files\n"
                "from erica_plugins.archives import packing\n\n"
                "logger = logging.getLogger(__name__)\n",
            ),
            (
                "resolved_archive_file = cached_path(archive_file)",
                "resolved_archive_file = packing.locate(archive_file, cuda_device)",
            ),
            (
                'with tarfile.open(resolved_archive_file, "r:gz") as archive:\n'
                "            archive.extractall(tempdir)",
                "packing.extract(resolved_archive_file, tempdir)",
            ),
            (
                "        if weights_file:\n",
                "        packing.check(serialization_dir, archive_file)\n\n"
                "        if weights_file:\n",
            ),
            (
                "        model = _load_model(",
                "        with errors.located(archive_file):\n            model = _load_model(",
            ),
        ]
    ),
    Edit(
        "models/model.py",
        'raise RuntimeError(\n                f"Error loading state dict',
        'raise ConfigurationError(\n                f"Error loading state dict',
        "missing weights are reported without a traceback",
    ),
    *(
        Edit("common/meta.py", old, new, "archives carry the plugin's format version")
        for old, new in [
            ("    version: str\n", "    version: str\n    erica_format: int = 0\n"),
            (
                "return cls(version=VERSION)",
                "from erica_plugins.archives.packing import FORMAT_VERSION\n\n"
                "        return cls(version=VERSION, erica_format=FORMAT_VERSION)",
            ),
        ]
    ),
]

_WHOLE_FILES = [
    Edit(
        "models/archival.py",
        'with tarfile.open(archive_file, "w:gz") as archive:',
        "with files.replacing(archive_file) as draft, "
        'tarfile.open(draft, "w:gz", compresslevel=1) as archive:',
        "an archive is written whole or not at all, and weights hardly compress",
    ),
    Edit(
        "commands/train.py",
        "            process_rank=0,\n",
        "            process_rank=0,\n            include_in_archive=include_in_archive,\n",
        "the archive of an interrupted run has the same files as any other",
    ),
    *(
        Edit(
            "training/gradient_descent_trainer.py", old, new, "a full disk spares the best weights"
        )
        for old, new in [
            (
                "import torch\n",
                "import torch\nfrom erica_plugins.archives.weights import write_weights\n",
            ),
            ("torch.save(", "write_weights("),
        ]
    ),
    Edit(
        "common/util.py",
        '        with open(file_path, "w") as metrics_file:',
        "        from erica_plugins.files import replacing\n\n"
        '        with replacing(file_path) as draft, open(draft, "w") as metrics_file:',
        "metrics are written whole or not at all",
    ),
    *(
        Edit("training/checkpointer.py", old, new, "--recover never finds half a checkpoint")
        for old, new in [
            (
                "import torch\n",
                "import torch\nfrom erica_plugins.archives.weights import write_weights\n",
            ),
            (
                "if not os.path.isfile(model_state_path):\n"
                "            torch.save(tcps.model_state, model_state_path)",
                "write_weights(tcps.model_state, model_state_path)",
            ),
            (
                "if not os.path.isfile(trainer_state_path):\n"
                "            torch.save(tcps.trainer_state, trainer_state_path)",
                "write_weights(tcps.trainer_state, trainer_state_path)",
            ),
            (
                "if point_in_time is None:",
                "if point_in_time is None or "
                "not os.path.isfile(self._training_state_path(*point_in_time)):",
            ),
        ]
    ),
]

_DISTRIBUTED = [
    Edit(
        "commands/train.py",
        "        mp.spawn(\n            _train_worker,\n            args=(\n",
        "        from erica_plugins.parallel.distributed import run_worker\n\n"
        "        mp.spawn(\n            run_worker,\n            args=(\n"
        "                _train_worker,\n",
        "a worker frees its model before it leaves the process group, and so cannot hang",
    ),
]

_COMMAND_LINE = [
    Edit(
        "__init__.py",
        "    import transformers, spacy, torch, numpy  # noqa",
        "    pass",
        "--help answers at once, since each module imports what it needs",
    ),
    Edit(
        "__main__.py",
        "def run():\n",
        "from erica_plugins.commands.quick_help import answer_help\n"
        "from erica_plugins.errors import exit_on_bad_input\n\n\n"
        "@exit_on_bad_input()\n"
        "def run():\n    if answer_help(sys.argv[1:]):\n        return\n",
        "--help answers at once, and bad input or Ctrl-C gives no traceback",
    ),
    Edit(
        "common/logging.py",
        "logging.StreamHandler(sys.stdout)",
        "logging.StreamHandler(sys.stderr)",
        "standard output is for results",
    ),
    Edit(
        "commands/evaluate.py",
        "func=evaluate_from_args)",
        "func=lambda args: print(json.dumps(evaluate_from_args(args), indent=2)))",
        "the metrics are printed",
    ),
]

_FINDING_COMPONENTS = [
    *(
        Edit("common/util.py", old, new, "the search for components does not start over for each")
        for old, new in [
            (
                "    try:\n        import checklist  # noqa\n    except ImportError:\n"
                "        # exclude modules that depends on checklist being present\n"
                '        exclude |= {"allennlp.confidence_checks.task_checklists"}\n',
                "",
            ),
            (
                "    importlib.invalidate_caches()\n",
                '    if package_name.rpartition(".")[0] not in sys.modules:\n'
                "        importlib.invalidate_caches()\n",
            ),
        ]
    ),
    Edit(
        "common/util.py",
        "in pkgutil.walk_packages(path)",
        "in pkgutil.iter_modules(path)",
        "walk_packages runs a user's graph.py or data.py, if a subpackage has that name",
    ),
]

EDITS = [
    *_IMPORTS,
    *_CURRENT_LIBRARIES,
    *_PLUGIN,
    *_FINDING_COMPONENTS,
    *_SAFE_ARCHIVES,
    *_WHOLE_FILES,
    *_DISTRIBUTED,
    *_COMMAND_LINE,
    *LATE_IMPORTS,
]
