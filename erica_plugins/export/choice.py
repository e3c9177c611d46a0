"""Which format an output's name asks for, and which files are our own earlier outputs."""

from importlib import import_module
from pathlib import Path

from erica_plugins.errors import InputError
from erica_plugins.export.writer import COMPRESSORS, Writer
from erica_plugins.files import open_text

_MODULES = ("database", "graphml", "html", "listing", "tables", "turtle")
_START_CHARACTERS = 4096
# Formats that we do not write. With `--format`, a text of ours may take the name of another text.
_BINARY = """.xlsx .xls .xlsm .xlsb .ods .numbers .parquet .arrow .feather .avro .orc .h5 .pkl
    .pickle .gpickle .db .sqlite .sqlite3 .pdf .docx .doc .odt .rtf .pptx .png .jpg .jpeg .gif .zip
    .tar .tgz .7z .rar .xz .lzma .zst .lz4 .br .z""".split()  # noqa: SIM905
_TEXT = """.xml .rdf .owl .nt .nq .n3 .trig .jsonld .gexf .gml .dot .gv .net .svg .yaml .yml .toml
    .md .tex .sql .cypher .cql .conll .conllu .ann""".split()  # noqa: SIM905


def writers() -> dict[str, Writer]:
    """Ours, and those that the user has registered."""
    for module in _MODULES:
        import_module(f"{__package__}.{module}")
    return {name: Writer.by_name(name)() for name in Writer.list_imported()}


def writer_for(format_: str | None, output: str | None, default: str = "jsonl") -> Writer:
    """By `format_`, or else by the suffix. A suffix that promises another format is refused."""
    known = writers()
    if format_ is not None and format_ not in known:
        raise InputError(f"format: expected one of {', '.join(known)}, got {format_!r}")
    path = Path((output or "").lower())
    suffix = (path.with_suffix("") if path.suffix in COMPRESSORS else path).suffix
    suited = next((writer for writer in known.values() if suffix in writer.suffixes), None)
    if format_ is not None:
        chosen = known[format_]
        # A .tsv file is CSV with tabs.
        if suited and isinstance(suited, type(chosen)):
            return suited
        if suffix in chosen.suffixes or not chosen.signature:
            return chosen
        if suffix not in (*_BINARY, *known["duckdb"].suffixes):
            return chosen
        raise InputError(f"{output}: --format {format_} is not a {suffix} file; rename the output")
    if suited is None and suffix in (*_BINARY, *_TEXT):
        offered = ", ".join(writer.suffixes[0] for writer in known.values() if writer.suffixes)
        raise InputError(f"{output}: cannot write {suffix} files; choose from {offered}")
    return suited or known[default]


def is_our_output(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with open_text(path, errors="replace") as file:
            start = file.read(_START_CHARACTERS)
        return any(writer.wrote(path, start) for writer in writers().values())
    except (InputError, OSError):
        return False
