import json

import pytest

from erica_plugins.errors import InputError
from erica_plugins.formats.schema import Label, Schema, read_schema

TREATS = {
    "name": "treats",
    "description": "the drug is given against the disease",
    "head": ["drug"],
    "tail": "disease",
    "examples": [{"text": "Velmarin relieves gout.", "head": "Velmarin", "tail": "gout"}],
}


def example(text, head, tail):
    given = {"text": text, "head": head, "tail": tail}
    (label,) = read_schema({"relations": [{"name": "r", "examples": [given]}]}).relations
    return [tuple(span) for span in label.examples[0].spans]


def test_an_item_is_a_name_or_an_object():
    schema = read_schema({"entities": ["drug", {"name": "disease"}], "relations": ["P19", TREATS]})
    assert schema.entities == (Label("drug"), Label("disease"))
    treats = schema.relations[1]
    assert (treats.head, treats.tail) == (("drug",), ("disease",))
    assert treats.examples[0].spans == ((0, 8), (18, 22))


def test_a_missing_key_differs_from_an_empty_list():
    assert read_schema({"relations": []}) == Schema(None, ())


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r\n\t")]
)
def test_a_file_reads_as_the_dict_does(tmp_path, encoding, newline):
    given = {"entities": ["café"], "relations": [TREATS]}
    text = json.dumps(given, indent=1, ensure_ascii=False).replace("\n", newline)
    (tmp_path / "schema.json").write_bytes(text.encode(encoding))
    assert read_schema(tmp_path / "schema.json") == read_schema(given)


def test_an_example_is_found_as_whole_words_and_where_its_ends_are_closest():
    assert example("Annex saw Ann hire Bo.", "Ann", "Bo") == [(10, 13), (19, 21)]
    assert example("Bo left. Then Ann hired Bo.", "Ann", "Bo") == [(14, 17), (24, 26)]
    assert example("Oslo Bank is in Oslo.", "Oslo Bank", "Oslo") == [(0, 9), (16, 20)]
    assert example("Ann  Lee hired Bo.", "ann lee", {"start": 15, "end": 17}) == [(0, 8), (15, 17)]


def test_a_type_takes_bare_mentions_as_examples():
    examples = ["aspirin", {"text": "She took Velmarin.", "mention": "Velmarin"}]
    (drug,) = read_schema({"entities": [{"name": "drug", "examples": examples}]}).entities
    assert [e.text[slice(*e.spans[0])] for e in drug.examples] == ["aspirin", "Velmarin"]


def with_example(**changes):
    return {"relations": [TREATS | {"examples": [TREATS["examples"][0] | changes]}]}


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (["works for"], "schema: expected a JSON object"),
        ({"relation": ["a"]}, "schema: relation: is not a key"),
        ({"Relations": ["a"]}, "the key 'Relations' must be spelt 'relations'"),
        ({"relations": "works for"}, "relations: should be a valid list"),
        ({"relations": [3]}, r"relations\[0\]: expected a JSON object"),
        ({"relations": [{"description": "a"}]}, r"relations\[0\].name: is missing"),
        ({"entities": ["a", " "]}, r"entities\[1\].name: is empty"),
        ({"entities": ["a\ud800"]}, r"entities\[0\].name: "),
        ({"entities": ["x" * 201]}, r"entities\[0\].name: .*at most 200"),
        ({"entities": [{"name": "a", "head": ["b"]}]}, r"entities\[0\].head: is not a key"),
        ({"relations": ["works for", "Works_for"]}, r"relations\[1\].name: .* repeats"),
        ({"relations": [{"name": "a", "tail": []}]}, r"relations\[0\].tail: "),
        (with_example(tail="flu"), r"relations\[0\].examples\[0\].tail: 'flu' is not in"),
        (with_example(tail="Velmarin"), r"examples\[0\].tail: is the same words as the head"),
        (with_example(head=3), r"examples\[0\].head: expected words of the text"),
        (with_example(head={"start": 0, "end": 99}), r"examples\[0\].head: "),
        ({"entities": list(map(str, range(300))), "relations": ["a"] * 201}, "501 labels.* 500"),
    ],
)
def test_an_error_names_the_key(schema, message):
    with pytest.raises(InputError, match=message):
        read_schema(schema)


def test_an_error_names_the_file(tmp_path):
    (path := tmp_path / "mine.json").write_text('{"relations": [{}]}')
    with pytest.raises(InputError, match=r"mine.json: relations\[0\].name"):
        read_schema(path)
