import bz2
import gzip
import json
import shutil
import subprocess
import sys

import duckdb
import pytest

from erica_plugins.errors import InputError
from erica_plugins.knowledge.kb.base import Entry, KnowledgeBase
from erica_plugins.knowledge.kb.builder import Sources, build_knowledge_base
from erica_plugins.knowledge.kb.rows import Kind
from erica_plugins.knowledge.kb.wikidata import WikidataReader
from tests.knowledge.helpers import FIXTURES, saved

DUMP = (FIXTURES / "wikidata.json").read_bytes()
TRIPLES = sorted(tuple(x.split()) for x in (FIXTURES / "triples.tsv").read_text().splitlines())
CSV = (FIXTURES / "triples.csv").read_text(encoding="utf-8")
CSV_TRIPLES = [
    ("Ilsa Voss", "born in", "Orvale"),
    ("Kelvar", "founded by", "Ilsa Voss"),
    ("Quill Maps, Ltd.", "based in", "Fjørdby"),
]


@pytest.fixture
def load(tmp_path):
    """Builds from one file, and returns the triples and the statistics."""

    def run(source, content, name="input", **options):
        sources = Sources(**{source: [saved(tmp_path / name, content)]})
        statistics = build_knowledge_base(sources, tmp_path / "kb", WikidataReader(**options))
        with KnowledgeBase(tmp_path / "kb") as base:
            return list(base.triples()), statistics

    return run


def item(id_, *snaks, rank="normal", **fields):
    claims = {"P1": [{"rank": rank, "mainsnak": snak} for snak in snaks]}
    return json.dumps({"type": "item", "id": id_, "claims": claims, **fields}) + "\n"


def snak(**value):
    datavalue = {"type": "wikibase-entityid", "value": {"entity-type": "item", **value}}
    return {"snaktype": "value", "datavalue": datavalue}


def test_names_titles_and_triples_are_looked_up(kb):
    with KnowledgeBase(kb) as base:
        assert base.entities(["Q2", "Q404"]) == {
            "Q2": Entry("Q2", "Kelvar", ("Kelvar Instruments",), "Kelvar")
        }
        assert base.relations(["P19"])["P19"].label == "place of birth"
        assert base.titled(["Dunmere (ship)", "Nowhere"]) == {"Dunmere (ship)": "Q7"}
        named = base.named(["the R.B.", "rb", "DUNMERE"])
        assert named["the R.B."] == [("Q4", Kind.ALIAS, "RB")]
        assert named["rb"] == []
        assert {name.id for name in named["DUNMERE"]} == {"Q6", "Q7"}
        assert base.triples_among(["Q1", "Q2"]) == [("Q2", "P112", "Q1")]


def test_tables_give_what_the_dump_gives_but_for_titles(kb, kb_without_titles):
    with KnowledgeBase(kb) as dump, KnowledgeBase(kb_without_titles) as tables:
        assert list(tables.triples()) == list(dump.triples()) == TRIPLES
        assert tables.entities(["Q4"])["Q4"].aliases == dump.entities(["Q4"])["Q4"].aliases


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dump.json.gz", gzip.compress(DUMP)),
        ("dump.json.bz2", bz2.compress(DUMP)),
        ("windows.json", b"\xef\xbb\xbf" + DUMP.replace(b"\n", b"\r\n\r\n")),
        ("lines.json", DUMP[2:-2].replace(b",\n", b"\n")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_forms_of_a_dump(load, name, content):
    assert load("wikidata", content, name)[0] == TRIPLES


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("between_lines.json", DUMP[:-2]),
        ("inside_a_line.json", DUMP[:-30]),
        ("stream.json.gz", gzip.compress(DUMP, 0)[:-60]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_cut_off_dump_is_refused_unless_allowed(load, name, content):
    with pytest.raises(InputError, match=rf"{name}: the dump is cut off after line \d+.*--allow"):
        load("wikidata", content, name)
    triples, statistics = load("wikidata", content, name, allow_cut_off=True)
    assert triples == TRIPLES
    assert statistics["skipped"] == {"ends_of_cut_off_dumps": 1}


def test_claims_that_give_no_triple_are_counted(load):
    date = {"snaktype": "value", "datavalue": {"type": "time", "value": {"time": "+1921"}}}
    empty = [{"snaktype": "novalue"}, {"snaktype": "somevalue"}]
    dump = item("Q1", *empty, date, snak(**{"numeric-id": 2}), labels=[])
    triples, statistics = load("wikidata", dump + item("Q2", snak(id="Q3"), rank="deprecated"))
    assert triples == [("Q1", "P1", "Q2")]
    assert statistics["skipped"] == {
        "claims_whose_value_is_no_item": 1,
        "claims_with_no_value": 2,
        "deprecated_claims": 1,
    }


def test_language_and_wikipedia_only(load, tmp_path):
    fields = {"labels": {"mul": {"value": "Voss"}}, "sitelinks": {"dewiki": {"title": "I. Voss"}}}
    dump = item("Q1", snak(id="Q2"), **fields) + item("Q2", snak(id="Q1"))
    assert load("wikidata", dump, language="de", wikipedia_only=True)[0] == [("Q1", "P1", "Q2")]
    with KnowledgeBase(tmp_path / "kb") as base:
        assert base.entities(["Q1"])["Q1"] == Entry("Q1", "Voss", (), "I. Voss")


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n,,\r\n"),
        "Our facts\n\n" + CSV.replace("head,relation,tail", "Subject, Predicate, Object"),
        CSV.replace(",", ";").replace("; Ltd", ", Ltd"),
        "note,tail,head,relation\n" + "".join(f'x,{t},"{h}",{r}\n' for h, r, t in CSV_TRIPLES * 2),
    ],
    ids=["clean", "spreadsheet", "title", "semicolons", "reordered and repeated"],
)
def test_forms_of_a_csv(load, content):
    assert load("csv", content)[0] == CSV_TRIPLES


def test_sql_in_a_name_stays_text(load, tmp_path):
    name = "x'); DROP TABLE triples; -- $1 \\"
    assert load("csv", f"head,relation,tail\n{name},NULL,007\n")[0] == [(name, "NULL", "007")]
    with KnowledgeBase(tmp_path / "kb") as base:
        assert [match.id for match in base.named([name])[name]] == [name]


def test_odd_characters_in_names_and_in_the_folder(tmp_path):
    folder = tmp_path / "a=b [1]* it's"
    folder.mkdir()
    label = 'a "b",\r\n\0\\ {c}'
    dump = saved(folder / "dump", item("Q1", snak(id="Q2"), labels={"en": {"value": label}}))
    build_knowledge_base(Sources(wikidata=[dump]), folder / "kb")
    with KnowledgeBase(folder / "kb") as base:
        assert base.entities(["Q1"])["Q1"].label == label


def test_an_endless_name_is_refused(load):
    with pytest.raises(InputError, match="over 1,000,000 bytes"):
        load("triples", f"Q1\tP1\t{'Q' * 1_500_000}\n")


def test_tsv_with_a_header_spaces_and_empty_rows(load):
    content = "# Saved today\nTail\trelation\thead\nQ2  P1 Q1\n\t\t\nQ3\tP1\tQ2\t\r\n"
    assert load("triples", content)[0] == [("Q1", "P1", "Q2"), ("Q2", "P1", "Q3")]


@pytest.mark.parametrize(
    ("source", "content", "message"),
    [
        ("triples", "Q1\tP1\tQ2\nQ1\tP1\n", "line 2: expected head, relation and tail"),
        ("triples", '"Q1"\t"P1"\t"Q2"\n', "line 1: the id is in quotes"),
        ("triples", "\n", "found no triples"),
        ("triples", "Q1\tP1\tQø".encode("latin-1"), "not UTF-8"),
        ("csv", "a,b,c\n", "needs a header row"),
        ("csv", "head,relation,tail\na,,c\n", "line 2: relation: is empty"),
        ("csv", "head,relation,tail\nMaps, Ltd.,b,c\n", "line 2: has 4 cells"),
        ("csv", 'head,relation,tail\n"a,b,c\n', "line 2: unexpected end of data"),
        ("wikidata", '[\n{"type": "item",\n]\n', "line 2: expected one whole JSON entity"),
        ("wikidata", '{"id": "Q1"}\n', "line 1: not a Wikidata entity: the key 'type'"),
        ("wikidata", item(1, snak(id="Q2")), "line 1: not a Wikidata entity"),
        ("wikidata", item("\ud800", snak(id="Q2")), "line 1: .*surrogate"),
    ],
)
def test_bad_input_is_named_and_keeps_the_old_file(load, tmp_path, source, content, message):
    saved(tmp_path / "kb", "old")
    with pytest.raises(InputError, match=f"input: {message}"):
        load(source, content)
    assert (tmp_path / "kb").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["input", "kb"]


def test_the_output_may_not_be_an_input(tmp_path):
    path = saved(tmp_path / "triples.csv", CSV)
    with pytest.raises(InputError, match="both an input and the output"):
        build_knowledge_base(Sources(csv=[path]), path)


def test_other_files_and_versions_are_refused(kb, tmp_path):
    with pytest.raises(InputError, match="not a knowledge base"):
        KnowledgeBase(FIXTURES / "pages.xml")
    newer = shutil.copy(kb, tmp_path / "newer.duckdb")
    with duckdb.connect(newer) as connection:
        connection.execute("UPDATE about SET format_version = 2")
    with pytest.raises(InputError, match="has format version 2"):
        KnowledgeBase(newer)


def test_a_base_that_another_process_holds_says_so(tmp_path):
    path = tmp_path / "kb.duckdb"
    build_knowledge_base(Sources(wikidata=[FIXTURES / "wikidata.json"]), path)
    code = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, path], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(InputError, match=r"kb\.duckdb: is in use by another process"):
            KnowledgeBase(path)
        holder.communicate(b"\n")
    KnowledgeBase(path).close()
