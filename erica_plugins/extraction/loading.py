"""Loads an archive's model to predict with: on an exported encoder, wherever there can be one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from allennlp.common import Lazy, Params
from allennlp.common.params import remove_keys_from_params, with_overrides
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.models.archival import get_weights_path

from erica_plugins.archives import packing
from erica_plugins.archives.encoder_digest import DIGEST_FILE, PARTNER_FOLDER, STORED_FOLDER
from erica_plugins.archives.weights import read_weights
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.exported import ExportedEncoder
from erica_plugins.encoding.partner import Partner
from erica_plugins.encoding.quick_start import exported_encoder
from erica_plugins.errors import InputError, located
from erica_plugins.modeling.model import DocumentModel

Kind = TypeVar("Kind", bound=DocumentModel)
Json = dict[str, Any]
_EXPORTED = "encoder.", "partner.encoder."


def load_model(
    archive: str,
    kind: type[Kind],
    cuda_device: int,
    overrides: Json,
    reduced_precision: bool = False,
) -> Kind:
    """`reduced_precision` holds unless the archive's config, or `overrides`, sets it."""
    with _opened(archive, cuda_device) as folder:
        config = packing.read_object(folder / "config.json")
        try:
            config = with_overrides(config, overrides)
        except ValueError as error:
            raise InputError(str(error)) from None
        settings = _encoder_settings(config.get("model"))
        if settings and reduced_precision:
            settings.setdefault("reduced_precision", True)

        @cache
        def whole() -> Kind:
            model = Model.load(Params(deepcopy(config)), folder, _weights(folder), cuda_device)
            if not isinstance(model, kind):
                raise InputError(f"holds a {type(model).__name__}, not a {kind.__name__}")
            model.eval().encoder.merge_adapters()
            return model

        is_ours = settings and _is_our_own(config["model"].get("type"), kind)
        is_tuned = is_ours and cuda_device < 0 and settings.get("tuned", True)
        if is_tuned and (encoders := _exported(whole, config["model"], folder)):
            return _around(config, folder, *encoders)
        return whole()


@contextmanager
def _opened(archive: str, cuda_device: int) -> Iterator[Path]:
    """The checked folder of an archive or of a training run. Errors inside name it."""
    path = Path(packing.locate(archive, cuda_device))
    with TemporaryDirectory() as scratch:
        if not (folder := path).is_dir():
            packing.extract(path, folder := Path(scratch))
        packing.check(folder, archive)
        with located(archive):
            yield folder


def _exported(whole: Callable[[], Any], model: Json, folder: Path) -> list[ExportedEncoder]:
    """The model's encoder and then its partner's, or none unless each has an export."""
    parts = [(lambda: whole().encoder, model["encoder"], folder)]
    if partner := model.get("partner"):
        parts.append(
            (lambda: whole().partner.encoder, _encoder_settings(partner), folder / PARTNER_FOLDER)
        )
    encoders: list[ExportedEncoder] = []
    for build, settings, home in parts:
        if not settings:
            return []
        stored, digest = home / STORED_FOLDER, home / DIGEST_FILE
        source = str(stored) if stored.is_dir() else settings["model_name"]
        files = [_weights(folder), *[digest] * digest.exists()]
        # A partner takes its precision from the model's own encoder.
        recipe = [settings, model["encoder"]] if encoders else settings
        if not (encoder := exported_encoder(build, source, recipe, files)):
            return []
        encoders.append(encoder)
    return encoders


def _encoder_settings(owner: object) -> Json:
    """Empty unless the model, or its partner, is on this plugin's encoder."""
    settings = owner.get("encoder") if isinstance(owner, dict) else None
    if not (isinstance(settings, dict) and isinstance(settings.get("model_name"), str)):
        return {}
    ours = DocumentEncoder.default_implementation
    return settings if settings.get("type", ours) == ours else {}


def _is_our_own(name: object, kind: type) -> bool:
    """A user's subclass may need the transformer itself."""
    found, _ = Model.resolve_class_name(str(name))
    return issubclass(found, kind) and found.__module__.startswith("erica_plugins.")


def _around(
    config: Json, folder: Path, encoder: ExportedEncoder, partners: ExportedEncoder | None = None
) -> Any:
    """The model as AllenNLP loads it, but for its encoders."""
    params = Params(config)
    tokens = (params.get("vocabulary", {}).get(name) for name in ("padding_token", "oov_token"))
    vocab = Vocabulary.from_files(folder / "vocabulary", *tokens)
    settings = params["model"]
    del settings["encoder"]
    remove_keys_from_params(settings)
    given: Json = {"vocab": vocab, "encoder": encoder, "serialization_dir": str(folder)}
    if partners:
        partner = settings.pop("partner")
        del partner["encoder"]
        given["partner"] = Lazy(Partner, partner, encoder=Lazy(lambda **_: partners))
    model = Model.from_params(settings, **given)
    weights = read_weights(_weights(folder)).items()
    try:
        model.load_state_dict({k: v for k, v in weights if not k.startswith(_EXPORTED)})
    except RuntimeError as error:
        raise InputError(str(error)) from None
    return model.eval()


def _weights(folder: Path) -> Path:
    return Path(get_weights_path(folder))
