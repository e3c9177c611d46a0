import random

from erica_plugins.formats.document_json import from_json
from erica_plugins.relations.changes import DropReferences, JoinDocuments, SwapNames, joined
from tests.helpers import typed_record


def document(first, last, firm, **more):
    text = f"{first} {last} left {firm} Bank. {last} says she ran a bank in Oslo."
    record = typed_record(
        text,
        ("PER", [f"{first} {last}", f"{last}(?= says)"], "she"),
        ("ORG", [f"{firm} Bank"]),
        ("LOC", ["Oslo"]),
    )
    relations = [{"head": 0, "tail": 1, "relation": "P108", "evidence": [0]}]
    return from_json(record | {"relations": relations} | more)


def spellings(document):
    return [[document.text_of(m) for m in entity.mentions] for entity in document.entities]


def test_swapped_names_keep_gender_ordinary_words_short_forms_and_offsets():
    people = [("Ilsa", "Voss", "Kelvar"), ("Mara", "Quillington", "Dalmarken")] * 10
    swapped = SwapNames(share=1)([document(*names) for names in people], random.Random(0))
    seen = set()
    for (first, *_), result in zip(people, swapped, strict=True):
        words = result.word_texts()
        last, firm = words[1], words[3]
        assert last in ("Voss", "Quillington") and firm in ("Kelvar", "Dalmarken")
        assert result == document(first, last, firm)
        seen.add((first, last, firm))
    assert len(seen) > 4


def test_joined_documents_keep_their_labels_and_share_their_common_entities():
    unknown = {"labelled": {"except": [{"head": 0, "tail": 2, "relation": "P551"}]}}
    both = joined(
        document("Ilsa", "Voss", "Kelvar"), document("Mara", "Quill", "Orv", **unknown), " "
    )
    assert spellings(both)[2:] == [["Oslo", "Oslo"], ["Mara Quill", "Quill", "she"], ["Orv Bank"]]
    assert [(r.head, r.tail, r.evidence) for r in both.relations] == [(0, 1, (0,)), (3, 4, (2,))]
    assert both.labelled.exceptions == {(3, 2, "P551")}
    assert both.text_of(both.sentences[2]) == "Mara Quill left Orv Bank."


def test_only_documents_with_the_same_complete_labels_are_joined():
    kinds = [{"relations": ["P108"]}] * 2 + [{"relations": ["P19"]}] + [{"pairs": [[0, 1]]}] * 2
    documents = [document("Ilsa", "Voss", "Kelvar", labelled=kind) for kind in kinds]
    results = JoinDocuments(share=1)(documents, random.Random(0))
    assert sorted(len(result.sentences) for result in results) == [2, 2, 2, 4]


def test_dropping_references_leaves_the_names():
    (result,) = DropReferences(share=1)([document("Ilsa", "Voss", "Kelvar")], random.Random(0))
    assert spellings(result) == [["Ilsa Voss", "Voss"], ["Kelvar Bank"], ["Oslo"]]
