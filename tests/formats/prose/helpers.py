from pathlib import Path

from erica_plugins.formats.sources import read_sources

FIXTURES = Path(__file__).parents[3] / "fixtures" / "inputs"


def source_of(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    (source,) = read_sources(str(path))
    return source


def paragraphs_of(path, content):
    source = source_of(path, content)
    assert source.problem is None
    return source.record["text"].split("\n\n")
