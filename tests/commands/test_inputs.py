"""`predict` and `openie` take the files that `extract` takes."""

import json
import shutil

import pytest

from erica_plugins.commands import openie
from erica_plugins.export.html import HtmlView
from tests.formats.prose.helpers import FIXTURES

RELEASED = FIXTURES.parent / "released"
COMMANDS = {
    "relations": ("predict", RELEASED / "relations.tar.gz"),
    "coref": ("predict", RELEASED / "coref.tar.gz"),
    "openie": ("openie",),
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(openie, "extractor_of", lambda args: lambda text, sentences: [])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    shutil.copy(FIXTURES / "chromium" / "orchestra.pdf", "in/a.pdf")
    files = {
        "b.tsv": "key\tnote\tstory\nk\tIt is a note.\tIlsa left the firm.\n",
        "c.txt": "1990 hat Ilsa die Firma mit ihrer Schwester gegründet.",
        "d.txt": '{"id": "record", "text": "Tobin came."}\n',
    }
    for name, content in files.items():
        (tmp_path / "in" / name).write_text(content, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("command", COMMANDS)
def test_a_folder_of_mixed_files(command, allennlp, folder, caplog):
    columns = "--text-column", "story", "--id-column", "key"
    (folder / "e.md").write_text("*Mara* stayed.")
    HtmlView().write([], "in/earlier.html")
    allennlp(*COMMANDS[command], "in", "e.md", "--output-file", "out.jsonl", *columns)
    results = list(map(json.loads, (folder / "out.jsonl").read_text().splitlines()))
    assert [result["id"] for result in results] == ["in/a.pdf", "k", "in/c.txt", "record", "e.md"]
    assert [sentence["page"] for sentence in results[0]["sentences"]] == [1, 1, 1, 2, 2, 2, 3]
    assert (results[1]["text"], results[4]["text"]) == ("Ilsa left the firm.", "Mara stayed.")
    assert caplog.text.count("is not English") == 1


def test_nothing_is_written_over_an_input_or_after_a_bad_one(allennlp, folder):
    with pytest.raises(SystemExit, match=r"in/d\.txt: is also an input"):
        allennlp("openie", "in", "--output-file", "in/d.txt")
    with pytest.raises(SystemExit, match=r"in/b\.tsv: the text column is ambiguous"):
        allennlp("openie", "in", "--output-file", "out.jsonl")
    assert not (folder / "out.jsonl").exists()
