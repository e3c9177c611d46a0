"""The paper's Algorithm 1: a policy for each reward, their average, and a last tuning."""

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from allennlp.common import Params

from erica_plugins.archives.averaging import average_archives
from erica_plugins.errors import InputError, located
from erica_plugins.experiments.runs import train_once
from erica_plugins.files import StrPath

Config = dict[str, Any]
_DISTILL = "distill"
_TUNERS = ("policy_gradient", "link_credit")


def distill(
    policy_config: StrPath, rewards: Sequence[StrPath], output: StrPath, overrides: str = ""
) -> dict[str, str]:
    """Each of `rewards` is a config to train, or an archive. Returns every model's archive."""
    policy = Params.from_file(policy_config, overrides).as_dict(quiet=True)
    with located(policy_config):
        _callback(policy)
    sources = {_name(Path(path)): Path(path) for path in rewards}
    if len(sources) < len(rewards) or _DISTILL in sources:
        raise InputError(f"--rewards: each needs a name of its own, other than {_DISTILL}")
    folder = Path(output)
    folder.mkdir(parents=True, exist_ok=True)

    scorers = {name: _trained(path, folder / f"reward_{name}") for name, path in sources.items()}
    mean_scorer, mean_policy = folder / "reward_distill.tar.gz", folder / "coref_average.tar.gz"
    average_archives(list(scorers.values()), mean_scorer)
    policies = {
        name: train_once(_rewarded_by(archive, policy), folder / f"coref_{name}")
        for name, archive in scorers.items()
    }
    average_archives(list(policies.values()), mean_policy)

    last = _rewarded_by(mean_scorer, policy)
    last["model"]["pretrained_file"] = str(mean_policy)
    last["dataset_reader"]["seed"] = last["dataset_reader"].get("seed", 0) + 1  # New documents.
    scorers[_DISTILL] = mean_scorer
    policies |= {"average": mean_policy, _DISTILL: train_once(last, folder / "coref_distill")}
    return {
        f"{kind}_{name}": str(archive)
        for kind, archives in (("reward", scorers), ("coref", policies))
        for name, archive in archives.items()
    }


def _name(path: Path) -> str:
    """`kg` for reward_kg.jsonnet, and for reward_kg/model.tar.gz."""
    name = path.name.partition(".")[0]
    is_generic = name in ("model", "experiment")
    return (path.resolve().parent.name if is_generic else name).removeprefix("reward_")


def _trained(path: Path, folder: Path) -> Path:
    if path.suffix.lower() not in (".jsonnet", ".json"):
        return path
    return train_once(Params.from_file(path).as_dict(quiet=True), folder)


def _rewarded_by(archive: Path, policy: Config) -> Config:
    config = deepcopy(policy)
    _callback(config).setdefault("reward", {})["archive"] = str(archive)
    return config


def _callback(policy: Config) -> Config:
    for callback in policy.get("trainer", {}).get("callbacks", []):
        if isinstance(callback, dict) and callback.get("type") in _TUNERS:
            return callback
    raise InputError("trainer.callbacks: has no policy_gradient or link_credit")
