"""The models see only words and sentences, so the same text gives the same facts."""

import gzip

import pytest

from erica_plugins.formats.sources import read_sources
from tests.formats.prose.helpers import FIXTURES, source_of

SAVED = sorted(path for path in FIXTURES.glob("*/*") if path.suffix != ".csv")


def article(name):
    return (FIXTURES / f"{name}.txt").read_text(encoding="utf-8").strip()


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_an_article_as_libreoffice_and_chromium_save_it(path, tmp_path):
    (source,) = read_sources(str(path))
    assert (source.record["id"], source.record["text"]) == (str(path), article(path.stem))
    packed = source_of(tmp_path / f"{path.name}.gz".upper(), gzip.compress(path.read_bytes()))
    assert packed.record["text"] == article(path.stem)


def test_the_articles_as_a_spreadsheet_saves_them():
    records = [s.record for s in read_sources(str(FIXTURES / "libreoffice" / "articles.csv"))]
    names = ["ferries", "telescope", "orchestra"]
    assert records == [{"id": name, "text": article(name)} for name in names]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", (FIXTURES / "locked.pdf").read_bytes(), "is locked"),
        ("a.pdf", (FIXTURES / "chromium" / "ferries.pdf").read_bytes()[:900], "damaged or cut"),
        ("a.pdf", b"", "is empty"),
        ("a.docx", b"Ilsa", "is not a Word document"),
        ("a.docx", (FIXTURES / "libreoffice" / "ferries.docx").read_bytes()[:9000], "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "is locked"),
        ("a.eml", b"Ilsa left.", "is not an e-mail"),
        ("a.rtf", b"{\\rtf1 Ilsa}", "save it as .docx"),
        ("a.XLSX", b"PK", "save it as .csv"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_says_why(name, content, message, tmp_path):
    problem = source_of(tmp_path / name, content).problem
    assert problem.startswith(f"{tmp_path / name}: ") and message in problem


def test_the_limit_holds_for_what_a_file_unpacks_to(tmp_path):
    problem = source_of(tmp_path / "a.html.gz", gzip.compress(bytes(30_000_000), 1)).problem
    assert "over 20,000,000 bytes, the limit" in problem
