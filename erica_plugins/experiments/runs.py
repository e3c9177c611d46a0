"""Training runs as the steps of a longer experiment, which can be killed and started again."""

import json
from pathlib import Path
from typing import Any

from allennlp.commands.train import train_model
from allennlp.common import Params

from erica_plugins.errors import InputError


def train_once(config: dict[str, Any], folder: Path) -> Path:
    """The run's archive. A finished run is kept, and an unfinished one is recovered."""
    stored, archive = folder / "config.json", folder / "model.tar.gz"
    if stored.exists() and json.loads(stored.read_bytes()) != config:
        raise InputError(f"{folder}: holds a run with other settings; remove it or choose another")
    if not (folder / "metrics.json").exists():
        archive.unlink(missing_ok=True)  # An interrupted run archives its best weights so far.
    if not archive.exists():
        can_recover = (folder / "vocabulary").exists()
        params = Params(config).duplicate()
        train_model(params, folder, recover=can_recover, force=stored.exists() and not can_recover)
    return archive
