import gzip
import json
import os
import subprocess
import sys

import pytest

from erica_plugins.errors import InputError
from erica_plugins.formats.records import read_records

RECORDS = [{"text": "“Zoë”\u2028left"}, {"text": "b"}]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES),
        "\ufeff" + "\r\n".join(LINES) + "\r\n",
        "\n \t\n" + "\n\n".join(LINES) + "\n\n",
        "\ufeff\n" + json.dumps(RECORDS, indent="\t"),
    ],
)
def test_files_as_users_save_them(tmp_path, content):
    path = tmp_path / "in.json"
    path.write_bytes(content.encode())
    assert [record for _, record in read_records(path)] == RECORDS


def test_a_whole_number_with_a_point_is_an_integer(tmp_path):
    path = tmp_path / "in.json"
    path.write_text('{"h": 3.0, "score": 0.50}')
    assert repr(next(read_records(path))[1]) == "{'h': 3, 'score': 0.5}"


def test_one_indented_object(tmp_path):
    path = tmp_path / "in.json"
    path.write_text(json.dumps(RECORDS[1], indent=2))
    assert [record for _, record in read_records(path)] == RECORDS[1:]


@pytest.mark.parametrize("bom", ["", "\ufeff"])
def test_the_locale_does_not_matter(tmp_path, bom):
    path = tmp_path / "in.jsonl"
    path.write_bytes((bom + LINES[0]).encode())
    program = (
        "import sys; from erica_plugins.formats.records import read_records;"
        "print(ascii(next(read_records(sys.argv[1]))[1]))"
    )
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    output = subprocess.check_output(
        [sys.executable, "-c", program, path], env=os.environ | ascii_locale, text=True
    )
    assert output.strip() == ascii(RECORDS[0])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.json", b'{"text": "a"}\n\n{"text": }\n', "line 3, column 10: not valid JSON"),
        ("in.json", b'\n[{"text": "a"},\n{"text"', "line 3, column 8: not valid JSON"),
        ("in.json", '{"text": "Zoë"}'.encode("utf-16"), "not UTF-8"),
        ("in.json", b"[" * 100_000, "line 1: the JSON nests too deeply"),
        ("in.json.gz", gzip.compress(b'{"text": "a"}\n' * 50)[:-12], "the compressed file is cut"),
    ],
    ids=range(5),
)
def test_bad_files_are_named(tmp_path, name, content, message):
    path = tmp_path / name
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: {message}"):
        list(read_records(path))
