import json
import sys

import networkx
import pytest

from erica_plugins.extraction.job import Job
from tests.helpers import docred_fixture, write_lines

TEXT = " ".join(word for sentence in docred_fixture()[0]["sents"] for word in sentence)


def many(tmp_path, count=40):
    return write_lines(tmp_path / "in.jsonl", [{"id": n, "text": TEXT} for n in range(count)])


def test_files_folders_and_standard_input_give_the_same_triples(extract, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_bytes(f"\ufeff{TEXT}\r\n".encode())
    (tmp_path / "b.md").write_text(TEXT.replace("Kelvar", "**Kelvar**"))
    write_lines(tmp_path / "c.jsonl", [{"text": TEXT}])
    with (tmp_path / "a.txt").open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        results = extract(tmp_path, "-")
    names = ["a.txt", "b.md", "c.jsonl: line 1", "-"]
    assert [result["id"].removeprefix(f"{tmp_path}/") for result in results] == names
    assert all(result["relations"] == results[0]["relations"] != [] for result in results)
    assert extract(tmp_path / "a.txt", "--threshold", 1)[0]["relations"] == []


def test_bad_records_are_reported_and_the_rest_are_written(extract, tmp_path, capsys):
    path = write_lines(tmp_path / "in.jsonl", [{"text": TEXT}, {"text": 5}, {"text": ""}])
    output = tmp_path / "out.jsonl"
    with pytest.raises(SystemExit, match="could not be used: 2; documents: 2"):
        extract(path, tmp_path / "absent.txt", "--output-file", output)
    logged = capsys.readouterr().err
    assert f"{path}: line 2: text: should be a valid string" in logged
    assert "absent.txt: No such file" in logged and "extracting" in logged
    written = output.read_text()
    assert len(written.splitlines()) == 2
    with pytest.raises(SystemExit, match="documents: 0"):
        extract(tmp_path / "absent.txt", "--output-file", output)
    with pytest.raises(SystemExit, match="is also an input"):
        extract(output, "--output-file", output)
    assert output.read_text() == written


def test_a_killed_run_goes_on_where_it_stopped(extract, tmp_path, monkeypatch):
    path, output = many(tmp_path), tmp_path / "out.jsonl"
    whole, work, seen, last = extract(path), Job.__call__, [], [31]

    def watched(job, sources):
        if sources[0].record["id"] > last[0]:
            raise KeyboardInterrupt
        seen.extend(source.record["id"] for source in sources)
        return work(job, sources)

    monkeypatch.setattr(Job, "__call__", watched)
    for threshold in (["--threshold", 0.99], []):
        with pytest.raises(SystemExit, match="130"):
            extract(path, "--output-file", output, *threshold)
    assert sorted(seen) == sorted([*range(32)] * 2) and not output.exists()
    seen.clear()
    last[0] = 99
    extract(path, "--output-file", output)
    assert seen == list(range(32, 40))
    assert list(map(json.loads, output.read_text().splitlines())) == whole
    assert sorted(tmp_path.iterdir()) == [path, output]


def test_labels_in_the_input_mark_the_triples(extract, tmp_path):
    record = docred_fixture()[0]
    record["labels"][0]["r"] = "odd"
    path = write_lines(tmp_path / "in.jsonl", [record])
    for options in ([], ["--find-entities"]):
        (result,) = extract(path, *options)
        verdicts = [triple["correct"] for triple in result["relations"]]
        assert (verdicts.count(True), verdicts.count(False)) == (len(record["labels"]) - 1, 1)
        assert [missed["relation"] for missed in result["missed"]] == ["odd"]


def test_a_knowledge_base_merges_entities_across_documents(extract, allennlp, tmp_path):
    (tmp_path / "triples.tsv").write_text("Q1\tP1\tQ2\n")
    (tmp_path / "names.tsv").write_text("Q1\tKelvar\nQ2\tVoss\n")
    tables = "--triples", tmp_path / "triples.tsv", "--entities", tmp_path / "names.tsv"
    allennlp("build-kb", *tables, "--output", tmp_path / "kb")
    extract(many(tmp_path, 2), "--kb", tmp_path / "kb", "--output-file", tmp_path / "a.graphml")
    graph = networkx.read_graphml(tmp_path / "a.graphml")
    names = [name for _, name in graph.nodes(data="name")]
    assert (names.count("Kelvar"), names.count("Ilsa Voss"), "Q2" in graph) == (1, 2, False)
    assert {document for *_, document in graph.out_edges("Q1", data="document")} == {"0", "1"}


def test_ray_gives_the_same_output(extract, tmp_path, monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    path = many(tmp_path, 20)
    try:
        assert extract(path, "--ray", "--workers", 1) == extract(path)
    finally:
        sys.modules["ray"].shutdown()
