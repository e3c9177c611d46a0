import gzip
import json

import pytest

from erica_plugins.errors import InputError
from erica_plugins.formats.documents import read_labelled_documents
from erica_plugins.formats.markdown import markdown_text
from erica_plugins.formats.sources import files_in, read_sources
from erica_plugins.text.segmentation import MAX_CHARACTERS
from tests.helpers import docred_fixture, with_entities, write_lines

TEXT = "Ilsa Voss\nfounded Kelvar.\nShe sold Kelvar to Dell.\n"
ANNOTATIONS = """T1\tPER 0 9\tIlsa Voss
T2\tORG 18 24\tKelvar
T3\tPER 26 29\tShe
T4\tORG 35 41\tKelvar
T5\tORG 45 49\tDell
*\tEquiv T1 T3
R1\tfounded Arg1:T1 Arg2:T2\t
R2\towns Arg2:T4 Arg1:T5
N1\tReference T2 Wikidata:Q7\tKelvar
A1\tSure T5
#1\tAnnotatorNotes T5\ta note
"""


def windows(text):
    return ("\ufeff" + text.replace("\n", "\r\n")).encode()


def sources(path, content):
    path.write_bytes(content)
    return list(read_sources(str(path)))


@pytest.mark.parametrize("name", ["a.txt", "a.MD", "a.jsonl", "a"])
def test_a_bom_crlf_and_gzip_change_nothing(name, tmp_path):
    text = '{"text": "Zoë"}\n\n{"text": "b"}\n' if "json" in name else "# Zoë\n\nleft.\n"
    clean = sources(tmp_path / name, text.encode())
    assert sources(tmp_path / name, windows(text)) == clean and "Zoë" in clean[0].record["text"]
    packed = sources(tmp_path / f"{name}.gz", gzip.compress(text.encode()))
    assert [s.record["text"] for s in packed] == [s.record["text"] for s in clean]


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.bin"])
@pytest.mark.parametrize(
    "content",
    ["Zoë".encode("latin-1"), "{}\n{}".encode("utf-16"), "Ilsa".encode("utf-16-le"), b"%PDF-1.7"],
)
def test_a_file_that_is_not_utf8_text_is_named(name, content, tmp_path):
    (source,) = sources(tmp_path / name, content)
    assert source.problem.startswith(str(tmp_path / name)) and "not UTF-8 text" in source.problem


def test_bad_lines_do_not_hide_the_good(tmp_path):
    found = sources(tmp_path / "a.jsonl", b'{oops\n{"text": "\xff"}\n\n{"text": "fine"}\n')
    assert "line 1, column 2: not valid JSON" in found[0].problem
    assert "line 2: not UTF-8" in found[1].problem and found[2].record == {"text": "fine"}


def test_a_text_past_the_limit_is_refused(tmp_path):
    assert sources(tmp_path / "a.txt", b"a" * MAX_CHARACTERS)[0].problem is None
    problem = sources(tmp_path / "a.txt", b"a\n" * MAX_CHARACTERS)[0].problem
    assert "has 4,000,000 bytes and over 2,000,000 characters" in problem


def test_a_folder_gives_its_documents_in_order(tmp_path):
    for name in ("b.txt", "a/c.MD", ".git/d.txt", "e.png", "out.jsonl"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = files_in([str(tmp_path), "-"], [tmp_path / "out.jsonl"])
    assert found == [str(tmp_path / "a/c.MD"), str(tmp_path / "b.txt"), "-"]


def test_markdown_gives_its_prose():
    source = (
        "---\ntitle: x\n---\n# *Ilsa* Voss\nShe [left](a.html) `Kelvar` &amp; Dell\\_1.\n\n"
        "```\ncode\n```\n- Oslo\n\n| a | b |\n|---|---|\n| Tobin | 1990 |\n\n<p>Mara</p>\n"
    )
    paragraphs = ["Ilsa Voss", "She left Kelvar & Dell_1.", "Oslo", "a, b", "Tobin, 1990", "Mara"]
    assert markdown_text(source).split("\n\n") == paragraphs


@pytest.mark.parametrize(
    "unseen",
    [
        '+++\ntitle = "Dell"\n\n[tags]\n+++\n',
        "---\n# a note\ntitle: Dell\n---\n",
        "<script>\nvar a = 1 < 2;\n\nDell\n</script>\n\n",
        "<div>\n<STYLE>\n\np { color: red }\n\n</STYLE>\n</div>\n\n",
        "<b></b><script>Dell</script>",
        "<!-- a > b, Dell -->\n\n",
    ],
)
def test_markdown_leaks_no_script_style_or_front_matter(unseen):
    prose = "Ilsa types `<script>`, a < b and `</script>`."
    assert markdown_text(unseen + prose) == prose.replace("`", "")


@pytest.mark.parametrize(("indent", "gap"), [(2, "\n"), (4, "\n"), (8, "\n\n")])
def test_markdown_keeps_deep_lists_or_refuses_them(indent, gap):
    items = [f"{' ' * indent * depth}- item {depth}" for depth in range(101)]
    assert markdown_text(gap.join(items[:100])).split("\n\n") == [f"item {n}" for n in range(100)]
    with pytest.raises(InputError, match="over 100 deep"):
        markdown_text("> " * 300 + "Ilsa")


def test_links_are_followed_once(tmp_path):
    for name in ("in/real/a.txt", "in/~$b.docx", "elsewhere/b.txt", "secret.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    links = {"alias": "real", "linked": "../elsewhere", "real/back": "..", "up": ".."}
    for name, target in (links | {"x": "y", "y": "x", "loop.txt": "loop.txt"}).items():
        (tmp_path / "in" / name).symlink_to(target)
    found = files_in([str(tmp_path / "in")], [tmp_path / "in/x"])
    assert found == [str(tmp_path / "in" / n) for n in ("linked/b.txt", "loop.txt", "real/a.txt")]
    assert "symbolic links" in next(read_sources(found[1])).problem


def test_suffixes_in_capitals(tmp_path):
    (source,) = sources(tmp_path / "B.TXT.GZ", gzip.compress(b"Ilsa left."))
    assert source.record["text"] == "Ilsa left." and files_in([str(tmp_path)]) == [source.place]


@pytest.mark.parametrize(
    "content",
    [
        '{"text": "a",\n "id": 1}',
        '{ "text":\n\n"a"\n}\n',
        '{"text": "a", "more": [\n{"b": 1},\n{"b": 2}\n]}',
    ],
)
@pytest.mark.parametrize("count", [1, 2])
def test_indented_json_that_starts_on_the_line_of_its_brace(content, count, tmp_path):
    found = sources(tmp_path / "a.json", f"{content}\n".encode() * count)
    assert [source.record for source in found] == [json.loads(content)] * count


def test_a_cut_first_line_is_one_bad_record(tmp_path):
    found = sources(tmp_path / "a.jsonl", b'{"text":\n{"text": "a"}\n{"text": "b"}\n')
    assert [source.record for source in found] == [None, {"text": "a"}, {"text": "b"}]


def brat(folder, text, annotations):
    (folder / "a.txt").write_bytes(text)
    (folder / "a.ann").write_bytes(annotations)
    ((_, document),) = read_labelled_documents(folder)
    mentions = [(e.type, e.id, *map(document.text_of, e.mentions)) for e in document.entities]
    return mentions, [(r.head, r.relation, r.tail, r.evidence) for r in document.relations]


def test_brat_whichever_way_its_offsets_count_line_ends(tmp_path):
    expected = (
        [
            ("PER", None, "Ilsa Voss", "She"),
            ("ORG", "Q7", "Kelvar", "Kelvar"),
            ("ORG", None, "Dell"),
        ],
        [(0, "founded", 1, (0,)), (2, "owns", 1, (1,))],
    )
    assert brat(tmp_path, TEXT.encode(), ANNOTATIONS.encode()) == expected
    assert brat(tmp_path, windows(TEXT), windows(ANNOTATIONS)) == expected
    shifted = ANNOTATIONS
    for start, end, by in [(0, 9, 1), (18, 24, 2), (26, 29, 3), (35, 41, 3), (45, 49, 3)]:
        shifted = shifted.replace(f" {start} {end}\t", f" {start + by} {end + by}\t")
    assert brat(tmp_path, windows(TEXT), shifted.encode()) == expected
    with pytest.raises(InputError, match=r"a\.ann: line 1: T1: is 'Ilsa Voss', but the text"):
        brat(tmp_path, TEXT.encode(), shifted.encode())


def test_check_data_lists_every_problem_with_its_place(allennlp, capsys, tmp_path):
    good = with_entities("Ilsa met Dell.", "Ilsa", "Dell")
    met = {"head": 0, "tail": 1, "relation": "met"}
    docred = docred_fixture()[0]
    docred["vertexSet"][0][0]["pos"] = [0, 99]
    docred["labels"] = [{"h": 7, "t": 8, "r": "met"}]
    far = {"entities": [{"mentions": [{"start": 0, "end": 99}]}, good["entities"][1]]}
    records = [
        good | {"relations": [met, met]},
        good | far | {"relations": [met | {"tail": 5}, met | {"relation": "Met"}]},
        {"text": 3, "relations": [{"head": 0, "relation": "met"}]},
        good,
        docred,
    ]
    path = write_lines(tmp_path / "a.jsonl", records)
    (tmp_path / "b.txt").write_text(TEXT)
    (tmp_path / "b.ann").write_text("T1\tPER 0 3\tIlsa\nwhat\nR1\tmet Arg1:T1 Arg2:T9\n")
    with pytest.raises(SystemExit, match="problems: 12"):
        allennlp("check-data", path, tmp_path)
    report = json.loads(capsys.readouterr().out)
    starts = [
        *("line 2: entities[0].mentions[0]", "line 2: relations[0].tail", "line 2: the relation"),
        *("line 3: text", "line 3: relations[0].tail: is missing", "line 4: labels: is missing"),
        *("vertexSet[0][0].pos", "labels[0].h", "labels[0].t"),
        *("b.ann: line 2: is not", "b.ann: line 1: T1", "b.ann: line 3: met: T9"),
    ]
    assert all(start in problem for start, problem in zip(starts, report["problems"], strict=True))
    assert report["warnings"] == [f"{path}: line 1: label 1: repeats label 0"]
    assert (report["documents"], report["relations"]) == (6, {"met": 4, "Met": 1})
