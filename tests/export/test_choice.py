import bz2
import gzip
import json

import pytest

from erica_plugins import merge, write
from erica_plugins.errors import InputError
from erica_plugins.export.choice import is_our_output, writers
from erica_plugins.export.writer import Writer
from erica_plugins.formats.document_json import to_json
from tests.graph.documents import document, news
from tests.helpers import write_lines


def test_the_suffix_chooses_the_format_and_the_compression(tmp_path):
    for name in ("a.csv", "a.tsv", "a.CSV.GZ", "a.csv.bz2", "a.out"):
        write(news(), tmp_path / name)
    table = (tmp_path / "a.csv").read_bytes()
    assert gzip.decompress((tmp_path / "a.CSV.GZ").read_bytes()) == table
    assert bz2.decompress((tmp_path / "a.csv.bz2").read_bytes()) == table
    assert (tmp_path / "a.tsv").read_bytes() == table.replace(b",", b"\t")
    assert json.loads((tmp_path / "a.out").read_text().splitlines()[0])["id"] == "report.pdf"


@pytest.mark.parametrize(
    ("name", "format_"),
    [
        *((name, None) for name in ("a.xlsx", "a.parquet", "a.rdf", "a.csv.zip", "a.duckdb.gz")),
        *(("a.xlsx", "csv"), ("a.duckdb", "jsonl"), ("a", "excel"), ("folder/", None)),
    ],
)
def test_a_name_that_promises_another_format_is_refused(name, format_, tmp_path):
    with pytest.raises(InputError):
        write(news(), f"{tmp_path}/{name}", format=format_)
    assert not any(tmp_path.iterdir())


def test_a_csv_file_has_the_bom_that_excel_needs_and_a_pipe_has_none(tmp_path, capsys):
    write(news(), tmp_path / "a.csv")
    write(news(), format="csv")
    piped = capsys.readouterr().out
    assert piped.startswith("head,") and "Zoë" in piped
    assert (tmp_path / "a.csv").read_bytes() == piped.encode("utf-8-sig")


def test_our_outputs_are_told_from_a_users_files(tmp_path):
    graph = merge(news())
    for name in writers().keys() - {"duckdb"}:
        for number, content in enumerate([news(), graph, graph.query("Kelvar", to="Bergen")]):
            write(content, tmp_path / f"{name}{number}", format=name)
    assert [f for f in tmp_path.rglob("*") if f.is_file() and not is_our_output(f)] == []
    labels = to_json(document("a", "ORG Kelvar > P112 > PER Ilsa Voss", score=None))
    ours = json.loads((tmp_path / "jsonl0").read_text().splitlines()[0])
    for records in ([labels], [{"text": "Hi."}], [ours, {"id": 2, "text": "Hi."}]):
        assert not is_our_output(write_lines(tmp_path / "mine.jsonl", records))
    for content in ("head,relation,tail\na,b,c\n", "<!doctype html>\n<p>Hi", "", "a --b--> c\n"):
        (tmp_path / "mine").write_text(content)
        assert not is_our_output(tmp_path / "mine")


def test_a_users_writer_of_dicts_takes_documents_and_graphs(tmp_path, monkeypatch):
    class Counts(Writer):
        suffixes = (".xlsx",)

        def pieces(self, results):
            return (f"{result['id']} {len(result['relations'])};" for result in results)

    monkeypatch.setitem(Writer._registry[Writer], "counts", (Counts, None))
    for content, first in ((news(), 5), (merge(news()), 4)):
        write(content, tmp_path / "a.xlsx")
        assert (
            tmp_path / "a.xlsx"
        ).read_text() == f"report.pdf {first};takeover.txt 2;visit.eml 2;"
