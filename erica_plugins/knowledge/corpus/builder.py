"""Builds a corpus, or goes on with one that a killed run left."""

import hashlib
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tqdm import tqdm

from erica_plugins.errors import InputError
from erica_plugins.files import StrPath
from erica_plugins.knowledge.corpus import storage
from erica_plugins.knowledge.corpus.exclusion import Exclusion
from erica_plugins.knowledge.corpus.inputs import input_files
from erica_plugins.knowledge.corpus.settings import CorpusSettings
from erica_plugins.knowledge.corpus.supervision import Supervisor
from erica_plugins.knowledge.corpus.tally import Tally
from erica_plugins.knowledge.corpus.workspace import Workspace
from erica_plugins.knowledge.kb.base import KnowledgeBase
from erica_plugins.parallel.runners import LocalRunner, Runner


def build_corpus(
    inputs: Sequence[StrPath],
    knowledge_base: StrPath,
    output: StrPath,
    exclude: Sequence[StrPath] = (),
    settings: CorpusSettings | None = None,
    runner: Runner | None = None,
) -> dict[str, Any]:
    """Returns the corpus's statistics."""
    settings = settings or CorpusSettings()
    workspace = Workspace(Path(output).resolve())
    files = [f for f in input_files(inputs) if not f.resolve().is_relative_to(workspace.folder)]
    excluded_files = input_files(exclude)
    with KnowledgeBase(knowledge_base) as base:
        exclusion = Exclusion.read(excluded_files, base)
    recipe = asdict(settings) | {
        "inputs": [[file.name, _digest(file)] for file in files],
        "exclude": sorted(map(_digest, excluded_files)),
        "kb": _digest(Path(knowledge_base)),
    }
    if settings.entity_model and Path(settings.entity_model).is_file():
        recipe["entity_model"] = _digest(Path(settings.entity_model))
    with _sole_use(workspace):
        if (workspace.folder / storage.MANIFEST).exists():
            manifest = storage.read_manifest(output)
            _check_same(output, manifest.recipe, recipe)
        else:
            if not _has_progress(workspace, output, recipe):
                workspace.prepare(files, recipe, settings.shard_characters)
            base_path = Path(knowledge_base).resolve()
            supervisor = Supervisor(base_path, workspace.redirects, exclusion, settings)
            _build_shards(workspace, supervisor, runner or LocalRunner(1))
            manifest = _manifest(workspace)
            if manifest.documents:
                storage.write_manifest(output, manifest)
        shutil.rmtree(workspace.state, ignore_errors=True)
    if not manifest.documents:
        counts = manifest.statistics["dropped_documents"].items()
        raise InputError(
            f"none of the {manifest.statistics['articles']} articles gave a document that passes "
            f"the filters ({', '.join(f'{name}: {count}' for name, count in counts)}); "
            "lower --min-words, --min-entities or --min-triples, or use a larger knowledge base"
        )
    return manifest.statistics


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _sole_use(workspace: Workspace) -> Iterator[None]:
    folder = workspace.folder
    folder.mkdir(parents=True, exist_ok=True)
    is_ours = workspace.redirects.exists() or (folder / storage.MANIFEST).exists()
    if not is_ours and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder}: holds other files; give a new or empty folder")
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder}: another run is building this corpus") from None
    try:
        for abandoned in folder.glob(".draft-*"):
            shutil.rmtree(abandoned)
        yield
    finally:
        lock.release()


def _has_progress(workspace: Workspace, output: StrPath, recipe: dict[str, Any]) -> bool:
    """A run that failed before its first shard, as on a misspelt pipeline, binds no later one."""
    if not workspace.state.exists():
        return False
    has_shards = any(workspace.folder.glob("shard-*"))
    if has_shards or workspace.recipe() == recipe:
        _check_same(output, workspace.recipe(), recipe)
        return True
    shutil.rmtree(workspace.state)
    return False


def _check_same(output: StrPath, old: dict[str, Any], new: dict[str, Any]) -> None:
    if changed := [name for name, value in new.items() if old.get(name) != value]:
        raise InputError(
            f"{output}: holds a corpus made with other inputs or settings ({', '.join(changed)}); "
            "give another folder, or delete this one"
        )


def _build_shards(workspace: Workspace, supervisor: Supervisor, runner: Runner) -> None:
    total = len(workspace.chunks())
    waiting = [index for index in workspace.chunks() if not workspace.is_done(index)]
    finished = runner(partial(workspace.build_shard, supervisor), waiting)
    for _ in tqdm(finished, "labelling", total, unit=" shards", initial=total - len(waiting)):
        pass


def _manifest(workspace: Workspace) -> storage.Manifest:
    tally = Tally()
    shards = {}
    for index in workspace.chunks():
        counts = workspace.counts(index)
        tally.add(counts)
        if documents := counts["totals"].get("documents"):
            shards[storage.shard_name(index)] = documents
    if loops := sorted(tally.redirect_loops):
        print(
            f"warning: the redirects of {len(loops)} titles go round in a loop, so links to them "
            f"stay unlinked: {', '.join(map(repr, loops[:5]))}",
            file=sys.stderr,
        )
    return storage.Manifest(
        documents=tally.totals["documents"],
        relations=dict(tally.relations.most_common()),
        shards=shards,
        statistics=tally.statistics(),
        recipe=workspace.recipe(),
    )
