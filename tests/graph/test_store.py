import subprocess
import sys

import duckdb
import pytest

from erica_plugins import merge, open_graph, to_json
from erica_plugins.errors import InputError
from tests.graph.documents import document, news, triples

FOUNDED = "ORG Kelvar > P112 > PER "


@pytest.fixture
def path(tmp_path):
    return tmp_path / "graph.duckdb"


def founders(graph):
    return [tail for *_, tail in triples(graph)]


def test_a_later_run_adds_and_replaces_and_keeps_the_aliases(path):
    first = [document("a", FOUNDED + "Ilsa Voss"), document("b", FOUNDED + "Tor Berg")]
    merge(first, path, aliases={"Mara Quill": ["M. Q."]})
    merge([document("a", FOUNDED + "Jon Aske"), document("c", FOUNDED + "M. Q.")], path)
    assert founders(open_graph(path)) == ["Jon Aske", "Mara Quill", "Tor Berg"]
    assert [d.id for d in open_graph(path).documents()] == ["b", "a", "c"]
    assert founders(merge([], path, aliases={})) == ["Jon Aske", "M. Q.", "Tor Berg"]


def test_documents_that_share_a_name_or_have_none_are_not_lost(path):
    merge([document("1", FOUNDED + "Ilsa Voss"), document("1", FOUNDED + "Tor Berg")], path)
    for name, founder in ((None, "A Aske"), (None, "B Borg"), ("-", "C Carr"), ("-", "D Dahl")):
        merge(document(name, FOUNDED + founder), path)
    assert len(founders(open_graph(path))) == 6


def test_a_file_is_one_document_under_any_spelling_of_its_path(path, tmp_path, monkeypatch):
    for month in ("jan", "feb"):
        (tmp_path / month).mkdir()
        (tmp_path / month / "a.txt").touch()
        monkeypatch.chdir(tmp_path / month)
        merge(document("a.txt", FOUNDED + f"{month.title()} Berg"), path)
    merge(document("../jan/a.txt", FOUNDED + "Ilsa Voss"), path)
    assert founders(open_graph(path)) == ["Feb Berg", "Ilsa Voss"]
    (tmp_path / "feb").rename(tmp_path / "moved")
    merge(document("a.txt", FOUNDED + "Tor Berg"), path)
    assert founders(open_graph(path)) == ["Ilsa Voss", "Tor Berg"]


def test_a_failure_leaves_the_graph_as_it_was(path, monkeypatch):
    before = to_json(merge(news(), path))
    monkeypatch.setattr("erica_plugins.graph.store.write_facts", lambda _: 1 / 0)
    for target in (path, path.with_name("new.duckdb")):
        with pytest.raises(ZeroDivisionError):
            merge(document("report.pdf", FOUNDED + "Tor Berg"), target)
    assert to_json(open_graph(path)) == before and list(path.parent.iterdir()) == [path]


def test_the_documented_tables_answer_sql_and_the_users_own_stay(path):
    merge(news()[:1], path)
    with duckdb.connect(path) as connection:
        connection.execute("CREATE TABLE notes AS SELECT 'mine' AS note")
    merge(news(), path)
    query = """SELECT h.name, t.name, d.name, n.text, note FROM notes CROSS JOIN facts f
        JOIN entities h ON h.id = f.head JOIN entities t ON t.id = f.tail
        JOIN sources s ON s.fact = f.id JOIN documents d ON d.id = s.document
        JOIN sentences n ON n.document = s.document AND n.number = s.sentence
        WHERE f.name = 'founded by'"""
    with duckdb.connect(path, read_only=True) as connection:
        assert connection.execute(query).fetchall() == [
            (
                "Kelvar",
                "Zoë Voss",
                "takeover.txt",
                "Kelvar and Zoë Voss and Voss and so on.",
                "mine",
            )
        ]


def test_other_files_and_later_versions_are_refused_and_left_alone(path):
    def refused(problem):
        before = path.read_bytes()
        for action in (lambda: open_graph(path), lambda: merge(news(), path)):
            with pytest.raises(InputError, match=problem):
                action()
        assert path.read_bytes() == before
        path.unlink()

    path.write_text("head,tail\nmy,own\n")
    refused("not a graph")
    with duckdb.connect(path) as connection:
        connection.execute("CREATE TABLE about AS SELECT 1 AS format_version")
    refused("not a graph")
    merge(news(), path)
    with duckdb.connect(path) as connection:
        connection.execute("UPDATE about SET graph_format_version = 2")
    refused("has format version 2, and this release reads 1")
    merge(news(), path)
    path.write_bytes(path.read_bytes()[:20_000])
    refused("graph.duckdb: ")


def test_a_graph_that_another_program_holds_says_so(path):
    merge(news(), path)
    program = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program, path], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(InputError, match="is in use by another process"):
            merge([], path)
        holder.communicate(b"\n")
