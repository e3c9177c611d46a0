"""A run loses none of the user's files, and does not read its own."""

import sys

import pytest

from erica_plugins import open_graph
from erica_plugins.extraction.job import Job
from erica_plugins.extraction.progress import claimed
from tests.extraction.test_command import TEXT, many
from tests.helpers import write_lines


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text(TEXT)
    return tmp_path / "in"


def test_a_users_file_in_an_input_folder_is_not_overwritten(extract, folder):
    write_lines(folder / "notes.jsonl", [{"id": 1, "text": TEXT}])
    (folder / "nodes.csv").write_text("text\nIlsa left.\n")
    (folder / "mine.ttl").write_text("<a> <b> <c> .")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    for options in (["notes.jsonl"], ["mine.ttl"], ["nodes.csv"], ["", "--format", "neo4j"]):
        with pytest.raises(SystemExit, match="would be overwritten"):
            extract(folder, "--output-file", folder / options[0], *options[1:])
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_earlier_outputs_are_replaced_and_never_read(extract, folder, monkeypatch):
    for name in ("out.jsonl", "out.csv", "out.html", "out.jsonl", "out.csv"):
        extract(folder, "--output-file", folder / name)
    extract(folder, "--format", "neo4j", "--output-file", f"{folder}/graph/")
    assert sorted(path.name for path in (folder / "graph").iterdir()) == [
        "nodes.csv",
        "relationships.csv",
    ]
    assert extract(folder) == extract(folder / "a.txt")
    assert len(extract(folder / "out.jsonl")) == 1
    with (folder / "piped.txt").open("w") as piped:
        monkeypatch.setattr(sys, "stdout", piped)
        extract(folder)
    assert len((folder / "piped.txt").read_text().splitlines()) == 1


def test_a_second_run_with_the_same_output_is_refused(extract, folder, tmp_path):
    with claimed(str(tmp_path / "out.jsonl")) as unfinished:
        (theirs := unfinished / f"{'0' * 64}.done").write_text("[]")
        with pytest.raises(SystemExit, match="another run is writing it"):
            extract(folder, "--output-file", folder / "../out.jsonl")
        assert theirs.exists()
    assert list(tmp_path.iterdir()) == [folder]


def test_the_clean_up_leaves_files_that_are_not_its_own(extract, folder, tmp_path):
    (unfinished := tmp_path / "out.jsonl.unfinished").mkdir()
    (unfinished / "thesis.done").write_text("mine")
    extract(folder, "--output-file", tmp_path / "out.jsonl")
    assert list(unfinished.iterdir()) == [unfinished / "thesis.done"]


def test_batches_that_a_power_cut_left_empty_or_short_are_done_again(
    extract, tmp_path, monkeypatch
):
    path, output = many(tmp_path, 20), tmp_path / "out.csv"
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("erica_plugins.export.writer.Writer.write", lambda *_: 1 / 0)
        extract(path, "--output-file", output)
    for batch, size in zip((tmp_path / "out.csv.unfinished").iterdir(), (0, 50), strict=True):
        batch.write_bytes(batch.read_bytes()[:size])
    extract(path, "--output-file", output)
    extract(path, "--output-file", tmp_path / "whole.csv")
    assert output.read_bytes() == (tmp_path / "whole.csv").read_bytes()


def test_a_stored_graph_reads_only_new_and_changed_files(extract, allennlp, folder, monkeypatch):
    work, seen = Job.__call__, []

    def watched(job, sources):
        seen.extend(source.place.rpartition("/")[2] for source in sources)
        return work(job, sources)

    monkeypatch.setattr(Job, "__call__", watched)
    (folder / "b.txt").write_text(TEXT.replace("Kelvar", "Brenmoor"))
    extract(folder, "--output-file", store := folder / "graph.duckdb")
    (folder / "b.txt").write_text(f"{TEXT} It rained.")
    (folder / "c.txt").write_text(TEXT)
    (aliases := folder / "aliases.csv").write_text("Kelvar Group,Kelvar\n")
    for _ in range(2):
        extract(folder, "--output-file", store, "--aliases", aliases)
    assert seen == ["a.txt", "b.txt", "b.txt", "c.txt"]
    extract(folder, "--aliases", aliases, "--output-file", once := folder.parent / "once.csv")
    table = allennlp("query", store, "--format", "csv")
    assert "Kelvar Group" in table and "Brenmoor" not in table
    assert table.encode("utf-8-sig") == once.read_bytes()


def test_a_row_that_left_its_file_leaves_the_graph(extract, tmp_path):
    for count in (3, 2):
        records = [{"text": f"{TEXT} It rained {n} times."} for n in range(count)]
        path = write_lines(tmp_path / "in.jsonl", records)
        extract(path, "--output-file", tmp_path / "graph.duckdb")
        assert len(list(open_graph(tmp_path / "graph.duckdb").documents())) == count


def test_the_example_folder_is_read_whole(extract):
    results = extract("examples/news", "--merge")
    assert len(results) == 8 and results[0]["sentences"][-1]["page"] == 3


def test_options_of_a_merged_graph_need_merge(extract, folder):
    with pytest.raises(SystemExit, match="need --merge"):
        extract(folder, "--implied")
    first, second = extract(many(folder, 2), "--merge")
    assert {t["fact"] for t in first["relations"]} == {t["fact"] for t in second["relations"]}
