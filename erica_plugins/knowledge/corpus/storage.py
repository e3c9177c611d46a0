"""A corpus on disk: a folder with a manifest, and gzipped JSON-lines shards of documents."""

import gzip
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from erica_plugins.document import Document
from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath, replacing
from erica_plugins.formats.document_json import to_json
from erica_plugins.formats.documents import read_labelled_documents
from erica_plugins.formats.records import Record, read_records

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
UNFINISHED = "unfinished"
"""The subfolder that holds the state of a build until the manifest is written."""


class Manifest(Record):
    format_version: int = FORMAT_VERSION
    documents: int
    relations: dict[str, int]
    """The number of triples of each relation."""
    shards: dict[str, int]
    """The number of documents in each file."""
    statistics: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies defaults)
    recipe: dict[str, Any] = {}  # noqa: RUF012
    """The settings, and a digest of every input."""


def read_manifest(folder: StrPath) -> Manifest:
    path = Path(folder, MANIFEST)
    if not path.is_file():
        if Path(folder, UNFINISHED).is_dir():
            raise InputError(
                f"{folder}: the corpus is unfinished; run the same `allennlp build-corpus` "
                "command again, and it goes on where it stopped"
            )
        raise InputError(f"{folder}: has no {MANIFEST}; `allennlp build-corpus` makes a corpus")
    _, record = next(read_records(path), ("", None))
    with located(path):
        version = record.get("format_version") if isinstance(record, dict) else None
        if version != FORMAT_VERSION:
            raise InputError(
                f"format_version: is {version!r}, and this release reads {FORMAT_VERSION}"
            )
        return Manifest.parse(record)


def write_manifest(folder: StrPath, manifest: Manifest) -> None:
    with replacing(Path(folder, MANIFEST)) as draft:
        draft.write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")


def shard_name(index: int) -> str:
    return f"shard-{index:05}.jsonl.gz"


def shard_paths(folder: StrPath) -> list[Path]:
    """The shards of a finished corpus, in order. None is empty."""
    paths = [Path(folder, name) for name in read_manifest(folder).shards]
    for path in paths:
        if not path.is_file():
            raise InputError(f"{path}: is missing, though {MANIFEST} lists it")
    return paths


def read_shard(path: StrPath) -> Iterator[Document]:
    for _, document in read_labelled_documents(path):
        yield document


def write_shard(path: StrPath, documents: Iterable[Document]) -> None:
    # With no time in the header, the same documents give the same bytes.
    with replacing(path) as draft, gzip.GzipFile(draft, "wb", compresslevel=4, mtime=0) as file:
        for document in documents:
            file.write(json.dumps(to_json(document, with_words=True)).encode() + b"\n")
