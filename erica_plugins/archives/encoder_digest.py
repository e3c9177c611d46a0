"""Tells which pretrained encoder a model was trained on. On another, adapters give nonsense."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import torch

from erica_plugins.archives.packing import read_object
from erica_plugins.encoding.loading import load_pretrained
from erica_plugins.errors import InputError
from erica_plugins.files import StrPath

STORED_FOLDER = "encoder"
"""Where a training run, and its archive, keep their copy of the pretrained encoder."""
DIGEST_FILE = "encoder.json"
"""What a slim archive keeps in its place."""
PARTNER_FOLDER = "partner"
"""Has the same for the encoder of the model's partner."""


@dataclass(frozen=True)
class EncoderDigest:
    """SHA-256 of the values as they are loaded, so the format of the files does not matter."""

    weights: str
    vocabulary: str

    @classmethod
    def of(cls, transformer: Any, tokenizer: Any) -> Self:
        weights = hashlib.sha256()
        for name, tensor in sorted(transformer.named_parameters()):
            # No task uses the pooler, and where none is published it is random.
            if not name.startswith("pooler."):
                weights.update(f"{name}{tuple(tensor.shape)}".encode())
                weights.update(tensor.detach().contiguous().numpy().data)
        pieces = json.dumps(tokenizer.get_vocab(), sort_keys=True).encode()
        return cls(weights.hexdigest(), hashlib.sha256(pieces).hexdigest())

    @classmethod
    def of_source(cls, source: str) -> Self:
        with torch.random.fork_rng(devices=[]):  # A check leaves a seeded run's results alone.
            return cls.of(*load_pretrained(source))

    @classmethod
    def of_archive(cls, folder: StrPath) -> Self | None:
        """`None` for an unpacked archive that holds neither its encoder nor a digest."""
        stored = Path(folder, STORED_FOLDER)
        return cls.of_source(str(stored)) if stored.is_dir() else cls.read(folder)

    @classmethod
    def read(cls, folder: StrPath) -> Self | None:
        if not (path := Path(folder, DIGEST_FILE)).exists():
            return None
        record = read_object(path)
        if not all(isinstance(record.get(key), str) for key in ("weights", "vocabulary")):
            raise InputError(f"{DIGEST_FILE}: expected the digests `weights` and `vocabulary`")
        return cls(record["weights"], record["vocabulary"])

    def write(self, folder: StrPath) -> None:
        Path(folder).mkdir(exist_ok=True)
        Path(folder, DIGEST_FILE).write_text(json.dumps(asdict(self), indent=2) + "\n")

    def check(self, found: Self, source: str, has_adapters: bool, of_partner: bool = False) -> None:
        """A model with no adapters brings all of the encoder's weights itself."""
        if has_adapters and found.weights != self.weights:
            difference = "weights differ"
        elif found.vocabulary != self.vocabulary:
            difference = "vocabulary differs"
        else:
            return
        setting, flag = ("partner.encoder", "partner-encoder") if of_partner else ("encoder",) * 2
        raise InputError(
            f"{source} is not the encoder that this model was trained on: its {difference}, "
            f"by the archive's digest. Give that encoder as model.{setting}.model_name or --{flag}"
        )


def encoder_name(folder: StrPath) -> str | None:
    """The `model_name` of an unpacked archive, if its model has this plugin's encoder."""
    return encoder_homes(folder)[Path(folder)]


def encoder_homes(folder: StrPath) -> dict[Path, str | None]:
    """Where an unpacked archive keeps each encoder or its digest, with its `model_name`."""
    model = read_object(Path(folder, "config.json")).get("model", {})
    owners = {Path(folder): model}
    if isinstance(partner := model.get("partner"), dict):
        owners[Path(folder, PARTNER_FOLDER)] = partner
    encoders = {home: owner.get("encoder") for home, owner in owners.items()}
    return {h: e.get("model_name") if isinstance(e, dict) else None for h, e in encoders.items()}
