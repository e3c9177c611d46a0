"""Reads an archive for a new model to start from."""

from pathlib import Path
from typing import Any

from allennlp.data import Vocabulary
from allennlp.models.archival import get_weights_path

from erica_plugins.archives.encoder_digest import PARTNER_FOLDER, EncoderDigest, encoder_homes
from erica_plugins.archives.packing import unpacked
from erica_plugins.archives.weights import read_weights
from erica_plugins.errors import InputError


def has_partner(archive: str) -> bool:
    with unpacked(archive) as folder:
        return Path(folder, PARTNER_FOLDER) in encoder_homes(folder)


def weights_and_vocabulary(
    archive: str, encoder: str | None = None, partners: str | None = None
) -> tuple[dict[str, Any], Vocabulary]:
    """With the name or folder of an `encoder`, an archive trained on another is refused.

    `partners` is the same for the encoder of its partner.
    """
    with unpacked(archive) as folder:
        state = read_weights(get_weights_path(folder))
        for home, source in (("", encoder), (PARTNER_FOLDER, partners)):
            if source and (expected := EncoderDigest.of_archive(Path(folder, home))):
                own = (name for name in state if name.startswith("partner.") == bool(home))
                has_adapters = any(".lora_" in name for name in own)
                found = EncoderDigest.of_source(source)
                try:
                    expected.check(found, source, has_adapters, of_partner=bool(home))
                except InputError as error:
                    raise InputError(f"{error}, or set pretrained_file to null") from None
        return state, Vocabulary.from_files(Path(folder, "vocabulary"))
