"""Makes a training run independent of the hub and of the folder that its encoder came from."""

from pathlib import Path
from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback
from overrides import overrides

from erica_plugins.archives.encoder_digest import PARTNER_FOLDER, STORED_FOLDER
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.loading import load_pretrained
from erica_plugins.files import replacing


@TrainerCallback.register("store_encoder")
class StoreEncoder(TrainerCallback):
    """Copies the pretrained encoder into the run. Add `include_in_archive: ["encoder"]`."""

    @overrides
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        if not is_primary:
            return
        for name, module in trainer.model.named_modules():
            if isinstance(module, DocumentEncoder):
                home = PARTNER_FOLDER if name == "partner.encoder" else ""
                _store(module.source, Path(self.serialization_dir, home, STORED_FOLDER))


def _store(source: str, folder: Path) -> None:
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        with replacing(folder) as draft:
            for part in load_pretrained(source):
                part.save_pretrained(draft)
