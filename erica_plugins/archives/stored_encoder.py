"""Makes a training run independent of the hub and of the folder that its encoder came from."""

from pathlib import Path
from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback
from overrides import overrides

from erica_plugins.encoding.encoder import STORED_FOLDER, DocumentEncoder
from erica_plugins.encoding.loading import load_pretrained
from erica_plugins.files import replacing


@TrainerCallback.register("store_encoder")
class StoreEncoder(TrainerCallback):
    """Copies the pretrained encoder into the run. Add `include_in_archive: ["encoder"]`."""

    @overrides
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        folder = Path(self.serialization_dir, STORED_FOLDER)
        if is_primary and not folder.exists():
            (encoder,) = (m for m in trainer.model.modules() if isinstance(m, DocumentEncoder))
            with replacing(folder) as draft:
                for part in load_pretrained(encoder.source):
                    part.save_pretrained(draft)
