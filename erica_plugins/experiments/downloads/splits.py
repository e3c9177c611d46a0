"""Cuts published files into the splits that their authors list."""

import logging
import re
from pathlib import Path

from erica_plugins.errors import InputError

logger = logging.getLogger(__name__)


def split_mrpc(glue: Path) -> None:
    folder = glue / "MRPC"
    dev_ids = {tuple(line.split()) for line in (folder / "dev_ids.tsv").read_bytes().splitlines()}
    header, *rows = (folder / "train.tsv").read_bytes().splitlines(keepends=True)
    for name, is_dev in (("train.tsv", False), ("dev.tsv", True)):
        kept = (row for row in rows if (tuple(row.split()[1:3]) in dev_ids) == is_dev)
        (folder / name).write_bytes(header + b"".join(kept))


def split_litbank(folder: Path) -> None:
    """A book is known by the number that starts its file's name."""
    books = {file.name.partition("_")[0]: file for file in folder.glob("*.conll")}
    for split in ("train", "dev", "test"):
        (folder / split).mkdir()
        for name in (folder / f"{split}.ids").read_text(encoding="utf-8").split():
            if not (file := books.get(name.partition("_")[0])):
                raise InputError(f"{split}.ids: lists {name}, which LitBank does not have")
            file.rename(folder / split / file.name)


def split_gum(folder: Path) -> None:
    """`splits.md` has a heading for each split, over a list of its documents."""
    files = {file.stem: file for file in folder.glob("*.conll")}
    sections = re.split(r"(?m)^## +(\w+)", (folder / "splits.md").read_text(encoding="utf-8"))
    for split, section in zip(sections[1::2], sections[2::2], strict=True):
        for name in files.keys() & set(section.split()):
            (folder / split).mkdir(exist_ok=True)
            file = files.pop(name)
            file.rename(folder / split / file.name)
    if files:
        logger.warning("splits.md does not list %s: left in no split", ", ".join(sorted(files)))
