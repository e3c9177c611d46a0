import csv
from io import StringIO

import pytest

from erica_plugins.formats.sources import read_sources
from erica_plugins.formats.spreadsheet import Columns

TEXTS = ['"Yes," said Zoë; she left, at last.', "Kelvar is in Oslo.\n\nIt has 1,200 ships.", "Hi"]
ROWS = [[f"n{index}", "Article", text] for index, text in enumerate(TEXTS)]


def table(rows, **dialect):
    csv.writer(file := StringIO(), **dialect).writerows(rows)
    return file.getvalue()


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def records(content, *columns, name="a.csv"):
        (tmp_path / name).write_bytes(content.encode(errors="surrogateescape"))
        return [s.problem or s.record for s in read_sources(name, columns=Columns(*columns))]

    return records


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "above",
    [
        [],
        [["Text"], []],
        [["Our news, March; all of it.", "", ""], ["Saved", "today", ""], [""] * 3],
    ],
    ids=["plain", "title", "padded titles"],
)
@pytest.mark.parametrize(("name", "given"), [("Text", None), ("story", None), (" Story", "story")])
def test_a_table_as_users_save_it(separator, above, name, given, read):
    rows = [*above, ["key", "kind", name], [], ROWS[0], [""] * 3, *ROWS[1:], []]
    found = read("\ufeff" + table(rows, delimiter=separator), given)
    assert found == [{"id": f"a.csv: row {n}", "text": t} for n, t in enumerate(TEXTS, 1)]


def test_ids_and_titles(read):
    content = table([["", "ID", "Title", "body"], *([n, *row] for n, row in enumerate(ROWS))])
    assert read(content)[0] == {"id": "n0", "title": "Article", "text": TEXTS[0]}
    assert [record["id"] for record in read(content, "body", "title")] == ["Article"] * 3


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("header", [[["text"]], [["Our news"], [], ["story"]]])
def test_one_column(separator, header, read):
    texts = ["Ilsa, a pilot, left the firm.", "Tobin, too, has left it."]
    content = table([*header, *zip(texts)], delimiter=separator)
    assert [record["text"] for record in read(content)] == texts


def test_tabs_with_no_quoting(read):
    texts = ["It rained all day."] * 3000 + [TEXTS[0], '"Unclosed, she said.', "It rained on us."]
    content = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert [record["text"] for record in read(content, name="a.tsv")] == texts


def test_a_long_cell(read):
    assert read(table([["text"], ["It rained. " * 20_000]]))[0]["text"].count("It") == 20_000


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        ("a,b\nIlsa left at last.,Tobin came at last.", (), "each of 'a', 'b' could hold the text"),
        ("a,b\n1,Oslo", (), "ambiguous: none of 'a', 'b' holds sentences; name one with --text-c"),
        ("text,text\na,b", (), "the column 'text' is ambiguous"),
        ("a;b\n1;2", ("story",), "has no column 'story'; its columns are 'a', 'b'"),
        ("a,text\n1,2", (None, "key"), "has no column 'key'"),
        ("1,Ilsa left at last.\n2,Tobin came at last.", (), "line 1: expected a header"),
        ('id,text\n1,"Ilsa left.\n2,Tobin came.', (), "line 2: this row and the rest"),
        ("id,text\n1,Zo\udceb left.", (), "line 2: not UTF-8 text"),
        ("id,text\n", (), "has no rows"),
        ("\n", (), "is empty"),
    ],
)
def test_a_table_that_cannot_be_read(content, columns, message, read):
    (problem,) = read(content, *columns)
    assert problem.startswith("a.csv: ") and message in problem


def test_a_bad_row_does_not_hide_the_good(read):
    found = read("id,text\n1,Ilsa left, at last.\n2,Tobin came.\n")
    assert "line 2: has 3 cells, and the header has 2" in found[0]
    assert found[1] == {"id": "2", "text": "Tobin came."}
