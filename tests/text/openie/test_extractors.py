import json

import pytest

from erica_plugins.errors import InputError
from erica_plugins.text.openie.corenlp import CoreNlpExtractor
from erica_plugins.text.openie.dependency_extractor import DependencyExtractor
from erica_plugins.text.segmentation import from_text
from tests.components import FirstWords
from tests.helpers import write_lines
from tests.mock_corenlp import annotate


@pytest.fixture(scope="module")
def extractor(english):
    return DependencyExtractor()


def extracted(extractor, text):
    return extractor(text, from_text(text).sentences)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Anna founded the firm.", ["Anna|founded|the firm"]),
        ("Anna lives in Oslo.", ["Anna|lives in|Oslo"]),
        ("The firm was founded by Anna.", ["The firm|was founded by|Anna"]),
        ("Anna is a painter.", ["Anna|is|a painter"]),
        ("Anna, a painter, left Oslo.", ["Anna|is|a painter", "Anna|left|Oslo"]),
        ("Anna's boat sank.", ["Anna|has|boat"]),
        ("I met Anna, who owns a boat.", ["I|met|Anna", "Anna|owns|a boat"]),
        ("Anna and Peter sell maps.", ["Anna|sell|maps", "Peter|sell|maps"]),
        ("Anna bought a boat and sold a car.", ["Anna|bought|a boat", "Anna|sold|a car"]),
        ("Anna did not visit Oslo.", ["Anna|did not visit|Oslo"]),
        ("Anna never visited Oslo.", ["Anna|never visited|Oslo"]),
        ("Anna did not buy or sell maps.", ["Anna|did not sell|maps"]),
        ("It rained.", []),
        ("", []),
    ],
)
def test_the_constructions(extractor, text, expected):
    assert sorted("|".join(t[:3]) for t in extracted(extractor, text)) == sorted(expected)


def test_spans_point_into_the_text_as_given(extractor):
    text = "\U0001f389 It rained.\r\n\r\nAnna \u200b lives\tin  Oslo."
    [triple] = extracted(extractor, text)
    assert [text[slice(*span)] for span in triple[3:]] == ["Anna", "lives\tin", "Oslo"]


def test_a_sentence_past_the_limit_is_refused(extractor):
    with pytest.raises(InputError, match="limit for open extraction is 20,000"):
        extractor.extract(["so " * 7000])


def test_a_missing_pipeline_says_how_to_get_it():
    with pytest.raises(InputError, match="spacy download en_absent_sm"):
        DependencyExtractor("en_absent_sm")


def test_a_sentence_is_parsed_once_and_its_spans_follow_it():
    extractor = FirstWords(cache_size=2)
    extracted(extractor, "She left. Ilsa founded Kelvar.")
    [triple] = extracted(extractor, "Tobin ran. Ilsa founded Kelvar.")
    assert triple.subject_span == (11, 15)
    extracted(extractor, "She left.")
    assert extractor.parsed == ["She left.", "Ilsa founded Kelvar.", "Tobin ran.", "She left."]


def test_the_command(english, allennlp, tmp_path):
    records = [{"id": 3, "text": "Anna lives in Oslo."}, {"text": ""}]
    output = allennlp("openie", write_lines(tmp_path / "in.jsonl", records))
    first, second = map(json.loads, output.splitlines())
    assert first["id"] == 3 and second["triples"] == []
    assert first["triples"][0].items() >= {"subject": "Anna", "object": "Oslo"}.items()
    assert first["triples"][0]["relation_span"] == {"start": 5, "end": 13}


def test_corenlp_offsets_become_code_points(corenlp):
    text = "So \U0001f389\U0001f389. Ilsa\nfounded Kelvar."
    [triple] = extracted(CoreNlpExtractor(corenlp.url), text)
    assert [text[slice(*span)] for span in triple[3:]] == ["Ilsa", "founded", "Kelvar"]
    assert corenlp.properties[0]["annotators"].endswith("natlog,openie")


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        (lambda server: server.stop(), "cannot reach a CoreNLP server"),
        (lambda server: setattr(server, "answers_left", 0), "did not answer in 0.3 seconds"),
        (lambda server: setattr(server, "reply", (500, b"out of memory")), "500: 'out of memory'"),
        (lambda server: setattr(server, "reply", (200, b"<html>")), "CoreNLP's JSON"),
    ],
)
def test_a_failing_server_leaves_the_old_output(corenlp, allennlp, tmp_path, trouble, message):
    source = write_lines(tmp_path / "in.jsonl", [{"text": "Ilsa founded Kelvar."}])
    output = tmp_path / "out.jsonl"
    output.write_text("good")
    trouble(corenlp)
    with pytest.raises(SystemExit, match=message):
        allennlp(
            "openie", source, "--corenlp", corenlp.url, "--timeout", 0.3, "--output-file", output
        )
    assert output.read_text() == "good"


def test_corenlp_is_told_the_timeout(corenlp):
    extracted(CoreNlpExtractor(corenlp.url, timeout=90.5), "Ilsa founded Kelvar.")
    assert corenlp.properties[0]["timeout"] == "90500"


@pytest.mark.parametrize(
    ("relation", "span", "expected"),
    [
        ("is", [-2, -1], None),
        ("is", [-1, 0], None),
        ("is", [0, 1], None),
        ("is", [2, 3], None),
        ("has", [1, 2], None),
        ("is", [3, 4], None),
        ("is founder of", [1, 2], "founder"),
        ("is founder of", [-2, 2], "founder"),
    ],
)
def test_a_relation_of_corenlp_spans_only_its_own_words(corenlp, relation, span, expected):
    text = "Kelvar founder Ilsa"
    answer = json.loads(annotate(text))
    answer["sentences"][0]["openie"][0] |= {"relation": relation, "relationSpan": span}
    corenlp.reply = 200, json.dumps(answer).encode()
    [triple] = extracted(CoreNlpExtractor(corenlp.url), text)
    assert (triple.relation_span and text[slice(*triple.relation_span)]) == expected
