import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erica_plugins.document import WordRange
from erica_plugins.errors import InputError
from erica_plugins.formats.clusters import with_clusters
from erica_plugins.formats.conll2012 import name_and_part, read_conll, to_conll
from erica_plugins.formats.coref_files import read_labelled_listings, read_listings
from erica_plugins.formats.coref_json import from_coref_json
from erica_plugins.formats.gap import read_gap
from erica_plugins.text.segmentation import from_tokens

FIXTURE = Path("fixtures/coref/train.conll")
WORDS = ["Ilsa", "met", "her", "#1", "-"]
CLUSTERS = [[(0, 1), (2, 3)], [(2, 4)]]


@pytest.fixture
def read(tmp_path):
    def documents(text):
        (tmp_path / "a.conll").write_bytes(text.encode())
        return [listing.document for listing in read_labelled_listings(tmp_path / "a.conll")]

    return documents


def test_parts_and_speakers():
    documents = [listing.document for listing in read_listings(FIXTURE)]
    assert [name_and_part(d.id) for d in documents[:2]] == [("nw/maps", 0), ("nw/maps", 1)]
    assert documents[0].speakers is None and documents[3].entities == ()
    assert documents[1].speakers[4:6] == ("Ilsa", "Tobin")
    assert documents[1].entity_ranges()[2] == [(9, 11), (12, 14)]


@pytest.mark.parametrize(
    ("begin", "row", "nothing", "joiner", "end"),
    [
        (
            "#begin document (a); part 0",
            "a\t0\t{0}\t{1}" + "\t_" * 8 + "\t{2}",
            "",
            "|",
            "#end document",
        ),
        ("# begin document ", "{0}\t{1}\t{2}", "_", "", "# end document"),
        ("#begin document A, B (c)", "NaN\t0\t{0}\t{1}\t{2}", "-", "|", "#end document\nnull"),
        ("#begin document (a); ", "a\t0\t{0}\t{1}\t{2}\t", "-", "", "\n#end document"),
        ("#BEGIN DOCUMENT (a); part 000", " a   0  {0} {1}  {2} ", "-", "|", "#End Document"),
        ("\ufeff\n# note\n#begin document a", "{0}\t{1}\t{2}\r", "", "|", "\r\n\r\n#end document"),
    ],
)
def test_every_spelling_gives_the_same(read, begin, row, nothing, joiner, end):
    cells = ["(7)", nothing, joiner.join(["(12", "(7)"]), "12)", nothing]
    rows = [row.format(i, *pair) for i, pair in enumerate(zip(WORDS, cells, strict=True))]
    (document,) = read("\n".join([begin, *rows, end]))
    assert (document.word_texts(), document.entity_ranges()) == (WORDS, CLUSTERS)


def conll(*cells):
    rows = [f"{index}\tw\t{cell}" for index, cell in enumerate(cells)]
    return "\n".join(["#begin document a", *rows, "#end document\n"])


def test_a_mention_nests_in_its_own_cluster_or_crosses_another(read):
    (document,) = read(conll("(1", "(1(2", "1)", "1)", "2)"))
    assert document.entity_ranges() == [[(0, 4), (1, 3)], [(1, 5)]]


def test_sentences_are_found_where_none_is_marked(read):
    rows = [f"{i}\t{word}\t_" for i, word in enumerate(["Go", "!", "”", "We", "went", "."])]
    (document,) = read("\n".join(["# begin document", *rows, "# end document"]))
    assert [document.text_of(s) for s in document.sentences] == ["Go ! ”", "We went ."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (conll("-", "(1", "-"), r"a\.conll: line 3: the bracket '\(1' is never closed"),
        (conll("(1", "2)"), r"a\.conll: line 3: '2\)' closes no open bracket"),
        (conll("(x)"), r"line 2: the last column is '\(x\)'"),
        (conll("12"), r"line 2: the last column is '12'"),
        (conll("-", "-\t-\t-"), "line 3: columns are missing or in excess"),
        ("#begin document a\n0 w -\n", "line 1: this document has no '#end document'"),
        ("#begin document a\n" + conll("-"), "line 1: this document has no '#end document'"),
        (conll("-") + "0 w -", "line 4: is outside any '#begin document'"),
        ("\nIlsa left.", "line 2: expected a JSON object"),
        ("1\tIlsa\t_", "line 1: expected CoNLL-U's ten columns"),
        ("\n", "holds no documents"),
        ('{"sentences": [["a"]]}', "line 1: clusters: is missing"),
    ],
)
def test_bad_files(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 3), st.integers(0, 2)), max_size=8))
def test_what_is_written_is_read_back(mentions):
    clusters = [{(s, s + width) for s, width, c in mentions if c == n} for n in range(3)]
    document = with_clusters(
        replace(from_tokens([[*"abcd"], [*"efgh"]]), id="A b", speakers=(*"xxxxyyy", None)),
        [[WordRange(*words) for words in cluster] for cluster in clusters],
    )
    if any(a < c < b < d for spans in clusters for a, b in spans for c, d in spans):
        with pytest.raises(InputError, match="mentions that cross"):
            to_conll(document)
        return
    (listing,) = read_conll("a", to_conll(document).splitlines(keepends=True))
    assert sorted(listing.document.entity_ranges()) == sorted(document.entity_ranges())
    for field in ("text", "sentences", "speakers"):
        assert getattr(listing.document, field) == getattr(document, field)


def conllu_row(index, word, misc="_"):
    return "\t".join([index, word, *"_______", misc])


def test_conllu(read):
    first, second = read(
        "\n".join(
            [
                "# newdoc id = one",
                "# global.Entity = etype-GRP-identity",
                "# speaker = Ilsa",
                conllu_row("1-2", "Ilsa's"),
                conllu_row("1", "Ilsa", "Bridge=1<2|Entity=(thing-2(person-1-Ilsa_%28x%29)"),
                conllu_row("2", "'s"),
                conllu_row("2.1", "own", "Entity=(person-1)"),
                conllu_row("3", "map", "Entity=2)|SpaceAfter=No"),
                "",
                conllu_row("1", "She", "Entity=(person-1)"),
                "",
                "# newdoc id = two",
                conllu_row("1", "a", "Entity=(thing-e1[1/2])"),
                conllu_row("2", "b"),
                conllu_row("3", "c", "Entity=(thing-e1[2/2])"),
            ]
        )
    )
    assert (first.id, first.text, len(first.sentences)) == ("one", "Ilsa 's map She", 2)
    assert first.entity_ranges() == [[(0, 3)], [(0, 1), (3, 4)]]
    assert first.speakers == ("Ilsa", "Ilsa", "Ilsa", None)
    assert second.entity_ranges() == [[(0, 3)]]


def test_jsonlines(read):
    record = {
        "doc_key": "nw/a_0",
        "sentences": [WORDS[:2], WORDS[2:]],
        "speakers": [["_", "_"], ["A", "A", "B"]],
        "clusters": [[[0, 0], [2, 2]], [[2, 3]]],
    }
    (document,) = read(json.dumps(record))
    assert (document.id, document.entity_ranges()) == ("nw/a_0", CLUSTERS)
    assert document.speakers == (None, None, "A", "A", "B")


def test_speakers_by_turn_or_by_sentence():
    text = "I sell. I buy."
    turns = [{"start": 0, "end": 7, "name": "A"}, {"start": 8, "end": 14, "name": "B"}]
    for speakers in (turns, ["A", "B"]):
        assert from_coref_json({"text": text, "speakers": speakers}).speakers == tuple("AAABBB")


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({}, "text: is missing"),
        (None, "expected a JSON object"),
        ({"document": 42}, "document: should be a valid string"),
        ({"text": b"a"}, "text: should be a valid string"),
        ({"Document": "a"}, "must be spelt 'document'"),
        ({"sentences": ["a b"]}, r"sentences\[0\]: should be a valid list"),
        ({"sentences": [["a"]], "clusters": [[[0, 1]]]}, r"clusters\[0\]\[0\]: the span \[0, 1\]"),
        ({"sentences": [["a", "\u200b"]], "clusters": [[[1, 1]]]}, "only blank characters"),
        ({"document": "a", "clusters": [[[0, 0]]]}, "clusters: count words"),
        ({"sentences": [["a"]], "speakers": ["A", "B"]}, "speakers: has 2 entries for 1"),
        ({"sentences": [["a"]], "speakers": [["A", "B"]]}, r"speakers\[0\]: expected a name"),
        ({"text": "a", "speakers": [{"start": 0, "end": 5, "name": "A"}]}, "outside the text"),
    ],
)
def test_bad_records(record, message):
    with pytest.raises(InputError, match=message):
        from_coref_json(record)


def test_gap(read):
    first, _ = read_listings("fixtures/coref/gap.tsv")
    assert first.document.text_of(first.question.pronoun) == "She"
    names = [(first.document.text_of(span), truth) for span, truth in first.question.names]
    assert names == [("Ilsa Voss", True), ("Kelvar", False)]
    with pytest.raises(InputError, match="line 2: pronoun-offset: the text does not have 'She'"):
        read(Path("fixtures/coref/gap.tsv").read_text().replace("\t26\t", "\t25\t"))


@pytest.mark.parametrize(
    ("name", "path", "counts"),
    [
        ("litbank", "dev", (10, 20_438, 3_053, 776)),
        ("gum", "dev", (30, 28_119, 3_818, 857)),
        ("gum", "conllu", (5, 4_815, 1_329, 712)),
        ("wikicoref", "dev.conll", (10, 16_223, 2_013, 418)),
        ("conll2012_sample", "singe.jsonlines", (1, 1_988, 562, 388)),
    ],
)
def test_real_files_have_their_known_counts(real_data, name, path, counts):
    documents = [listing.document for listing in read_listings(real_data(name) / path)]
    entities = [entity for document in documents for entity in document.entities]
    words, mentions = sum(len(d.words) for d in documents), sum(len(e.mentions) for e in entities)
    assert (len(documents), words, mentions, len(entities)) == counts


@pytest.mark.parametrize("cell", ['"{}"', "  {} ", ' "{}" '])
def test_gap_cells_may_be_quoted_or_padded(cell):
    lines = Path("fixtures/coref/gap.tsv").read_text().splitlines()
    changed = "\n".join("\t".join(map(cell.format, line.split("\t"))) for line in lines)
    clean = read_listings("fixtures/coref/gap.tsv")
    for ours, theirs in zip(read_gap("x", changed.splitlines()), clean, strict=True):
        assert (ours.document, ours.question) == (theirs.document, theirs.question)


@pytest.mark.parametrize("cell", ['"Ilsa, she and Mara"', '"""Ilsa, she and Mara"""'])
def test_the_offsets_show_whether_quotes_belong_to_a_gap_passage(cell):
    header = Path("fixtures/coref/gap.tsv").read_text().splitlines()[0]
    (listing,) = read_gap("x", [header, f"1\t{cell}\tshe\t7\tIlsa\t1\tTRUE\tMara\t15\tFALSE"])
    assert listing.document.text == '"Ilsa, she and Mara"'


@pytest.mark.parametrize("blank", "\t\n")
def test_a_quoted_gap_cell_may_hold_a_tab_or_a_line_break(blank):
    text = Path("fixtures/coref/gap.tsv").read_text().replace("\t26\t", "\t26.0\t")
    passage = f"Ilsa Voss founded Kelvar.{blank}She left it."
    text = text.replace(passage.replace(blank, " "), f'"{passage}"')
    first, second = read_gap("x", text.splitlines(keepends=True))
    assert (first.document.text, second.document.id) == (passage, "2")


def test_an_ontonotes_folder_gives_each_document_once(tmp_path):
    for name in ["a.v4_auto_conll", "a.v4_gold_conll", "b.v4_auto_conll", "c.gold_conll"]:
        (tmp_path / name).write_text(f"#begin document {name}\n0\tIlsa\t(1)\n#end document\n")
    for path in (tmp_path, tmp_path / "*conll"):
        names = [listing.document.id for listing in read_listings(path)]
        assert names == ["a.v4_gold_conll", "b.v4_auto_conll", "c.gold_conll"]
