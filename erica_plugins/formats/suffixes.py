"""What a file's name says of its format."""

import re
from pathlib import Path

TEXT = {".txt", ".text"}
MARKDOWN = {".md", ".markdown"}
JSON = {".json", ".jsonl", ".ndjson"}
TABLES = {".csv", ".tsv"}
HTML = {".html", ".htm", ".xhtml"}
PROSE = HTML | {".pdf", ".docx", ".eml"}
DOCUMENTS = TEXT | MARKDOWN | JSON | TABLES | PROSE
SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), ".docx"),
    **dict.fromkeys((".xls", ".xlsx", ".ods", ".numbers"), ".csv"),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".epub", ".mht", ".mhtml"), ".pdf"),
    **dict.fromkeys((".msg", ".mbox"), ".eml"),
}
"""Formats that are not read, and the nearest that is."""

_COMPRESSION = re.compile(r"\.(gz|bz2)$", re.IGNORECASE)


def suffix_of(path: str | Path) -> str:
    """In lower case, and without that of compression."""
    return Path(_COMPRESSION.sub("", str(path))).suffix.lower()
