"""Reads the weights of an archive, for a new model to start from."""

from pathlib import Path
from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.models.archival import extracted_archive, get_weights_path

from erica_plugins.archives import packing


def weights_and_vocabulary(archive: str) -> tuple[dict[str, Any], Vocabulary]:
    with extracted_archive(packing.locate(archive)) as folder:
        state = torch.load(get_weights_path(folder), map_location="cpu", weights_only=True)
        return state, Vocabulary.from_files(Path(folder, "vocabulary"))
