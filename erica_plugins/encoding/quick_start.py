"""Finds an encoder in the cache of exports by the files that it is made from, or puts it there."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.encoding.exported import EXPORT_VERSION, ExportedEncoder, export_of
from erica_plugins.encoding.loading import local_folder
from erica_plugins.encoding.runtime.export_cache import file_digest, read_export, write_export
from erica_plugins.encoding.runtime.layers import has_bert_layers
from erica_plugins.encoding.runtime.onnx_graph import GRAPH_VERSION
from erica_plugins.encoding.runtime.onnx_layers import weight_bits
from erica_plugins.encoding.windowed import WindowedEncoder

# Those of the files from which `transformers` reads a model and its tokenizer.
_SUFFIXES = {".json", ".txt", ".model", ".safetensors", ".bin"}


def exported_encoder(
    build: Callable[[], DocumentEncoder], source: str, settings: object, files: Sequence[Path] = ()
) -> ExportedEncoder | None:
    """What `build` makes from `source`, `settings` and `files`, or `None` if it has no export.

    An export is made only from an encoder that was built, and so has passed all of its checks.
    """
    key = _key(source, settings, files)
    if key is None or (export := read_export(key)) is None:
        encoder = build()
        export = export_of(encoder) if has_bert_layers(encoder.transformer.config) else b""
        # Building may have downloaded the files. If they changed instead, either may be in it.
        if (key_now := _key(source, settings, files)) and key in (None, key_now):
            write_export(key_now, export)
    return ExportedEncoder(export, source) if export else None


def frozen_encoder(like: WindowedEncoder) -> WindowedEncoder:
    """The pretrained encoder that `like` adapts. It is an exported one if `like` is."""
    build = cache(partial(DocumentEncoder, like.source, frozen=True))
    is_exported = isinstance(like, ExportedEncoder)
    return (is_exported and exported_encoder(build, like.source, "frozen")) or build()


def _key(source: str, settings: object, files: Sequence[Path]) -> str | None:
    if (folder := local_folder(source)) is None:
        return None
    try:
        own = sorted(p for p in folder.iterdir() if p.suffix in _SUFFIXES and p.is_file())
        digests = [(path.name, file_digest(path)) for path in (*own, *files)]
    except OSError:  # Building the encoder reports it, if it needs that file.
        return None
    recipe = EXPORT_VERSION, GRAPH_VERSION, weight_bits(), settings, digests
    return hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()
