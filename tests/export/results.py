"""Results to export, written out so that no model is needed."""

from erica_plugins.formats.document_json import from_json, to_json
from tests.helpers import with_entities

NAMES = [
    '=HYPERLINK("x")',
    "</script><script>window.hacked = 1</script>",
    "<img src=x onerror='window.hacked = 1'> &amp; ]]>",
    'two\nlines, "quoted"\r\nand """more',
    "back\\slash\\",
    "Zoë \U0001f389 {{ 7 * 7 }}",
]


def result(text, names, triples, ids=(), **keys):
    record = with_entities(text, *names) | keys
    for entity, id_ in zip(record["entities"], ids, strict=False):
        entity |= {"id": id_, "type": "ORG"}
    fields = ("head", "tail", "relation", "name", "score", "evidence")
    record["relations"] = [dict(zip(fields, triple, strict=True)) for triple in triples]
    return to_json(from_json(record))


def hostile():
    """Each name is in turn a head, a type, a relation and the name of a document."""
    results = []
    for name in NAMES:
        text = f"{name} met Kelvar"
        sentences = [{"start": 0, "end": len(text)}]
        triple = 0, 1, name, name, 0.5, [0]
        results.append(result(text, [name, "Kelvar"], [triple], id=name, sentences=sentences))
        results[-1]["entities"][0]["type"] = name
    return results


def linked():
    """Two documents that share Kelvar, Q1."""
    first = "\U0001f389 It rained. Ilsa founded Kelvar. Kelvar is in Oslo."
    triples = [(0, 1, "P112", "founded by", 0.9, [1]), (0, 2, "P159", "based in", 0.4, [2])]
    return [
        result(first, ["Kelvar", "Ilsa", "Oslo"], triples, ["Q1"], id="a.txt"),
        result(
            "Kelvar met Ilsa.",
            ["Kelvar", "Ilsa"],
            [(0, 1, "met", "met", 0.7, [0])],
            ["Q1"],
            title="b",
        ),
    ]
