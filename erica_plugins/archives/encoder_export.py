"""Takes the encoder out of a model archive."""

from pathlib import Path

from allennlp.models import load_archive

from erica_plugins.errors import InputError
from erica_plugins.files import StrPath, check_new_folder, replacing
from erica_plugins.modeling.model import DocumentModel


def export_encoder(archive: StrPath, folder: StrPath, overrides: str = "") -> None:
    check_new_folder(folder)
    model = load_archive(archive, overrides=overrides).model
    if not isinstance(model, DocumentModel):
        raise InputError(f"{archive}: its model is not built on this plugin's encoder")
    Path(folder).parent.mkdir(parents=True, exist_ok=True)
    with replacing(folder) as draft:
        model.encoder.export(draft)
