"""Reads an archive for a new model to start from."""

from pathlib import Path
from typing import Any

from allennlp.data import Vocabulary
from allennlp.models.archival import get_weights_path

from erica_plugins.archives.encoder_digest import EncoderDigest
from erica_plugins.archives.packing import unpacked
from erica_plugins.archives.weights import read_weights
from erica_plugins.errors import InputError


def weights_and_vocabulary(
    archive: str, encoder: str | None = None
) -> tuple[dict[str, Any], Vocabulary]:
    """With the name or folder of an `encoder`, an archive trained on another is refused."""
    with unpacked(archive) as folder:
        state = read_weights(get_weights_path(folder))
        if encoder and (expected := EncoderDigest.of_archive(folder)):
            has_adapters = any(".lora_" in name for name in state)
            found = EncoderDigest.of_source(encoder)
            try:
                expected.check(found, encoder, has_adapters)
            except InputError as error:
                raise InputError(f"{error}, or set pretrained_file to null") from None
        return state, Vocabulary.from_files(Path(folder, "vocabulary"))
