"""Downloads the official AllenNLP wheels and edits them into `.upstream/`."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from build_support.edits import EDITS, KEPT_MODELS, REMOVALS, Edit

PACKAGES = ("allennlp", "allennlp_models")


def prepare(root: Path) -> Path:
    """Returns the folder of the edited packages, building it if it is missing or stale."""
    target = root / ".upstream"
    recipe = [root / "upstream.txt", *sorted((root / "build_support").glob("*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in recipe)).hexdigest()
    stamp = target / "stamp"
    if stamp.is_file() and stamp.read_text() == digest:
        return target
    with tempfile.TemporaryDirectory(prefix=".upstream-", dir=root) as scratch:
        tree = Path(scratch, "tree")
        _download(root / "upstream.txt", Path(scratch), tree)
        _remove_unused(tree)
        for edit in EDITS:
            apply(edit, tree)
        _add_notices(tree)
        (tree / stamp.name).write_text(digest)
        shutil.rmtree(target, ignore_errors=True)
        tree.rename(target)
    return target


def apply(edit: Edit, tree: Path) -> None:
    path = tree / edit.package / edit.path
    source = path.read_text(encoding="utf-8")
    if edit.old not in source:
        raise RuntimeError(f"{edit.package}/{edit.path}: nothing matches {edit.old!r}")
    path.write_text(source.replace(edit.old, edit.new), encoding="utf-8")


def _download(requirements: Path, wheels: Path, tree: Path) -> None:
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--require-hashes"]
    subprocess.run([*pip, "-r", requirements, "--dest", wheels], check=True)
    for wheel in wheels.glob("*.whl"):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(tree)


def _remove_unused(tree: Path) -> None:
    paths = [tree / "allennlp" / name for names in REMOVALS.values() for name in names]
    paths += [p for p in (tree / "allennlp_models").iterdir() if p.name not in KEPT_MODELS]
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _add_notices(tree: Path) -> None:
    """Apache-2.0 asks for the licence and a statement of the changes."""
    changes = {
        "allennlp": [f"removed {', '.join(names)}: {why}" for why, names in REMOVALS.items()],
        "allennlp_models": [f"removed everything but {', '.join(KEPT_MODELS)}"],
    }
    for edit in EDITS:
        changes[edit.package].append(f"changed {edit.path}: {edit.reason}")
    for package in PACKAGES:
        (metadata,) = tree.glob(f"{package}-*.dist-info")
        shutil.copy(metadata / "LICENSE", tree / package)
        shutil.rmtree(metadata)
        heading = f"{metadata.stem}, by the Allen Institute for AI, as changed by erica-plugins:"
        lines = [heading, *(f"- {change}" for change in dict.fromkeys(changes[package]))]
        (tree / package / "NOTICE").write_text("\n".join(lines) + "\n", encoding="utf-8")
