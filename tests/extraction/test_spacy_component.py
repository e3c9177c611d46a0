import json
import pickle

import pytest
import spacy
import srsly
import torch
from spacy.pipeline.functions import merge_entities
from spacy.tokens import Doc, DocBin

from erica_plugins.extraction.spacy_component import add_results
from erica_plugins.extraction.spacy_relations import register_relations
from erica_plugins.formats.document_json import from_json
from tests.helpers import with_entities

TEXT = "Ilsa Maria Voss left. Tobin Marsh founded Quill Maps"
MENTIONS = ["Ilsa Maria Voss", "Tobin Marsh", "Quill Maps"]
EVIDENCE = ["Tobin Marsh founded Quill Maps"]
TRIPLES = [("Tobin Marsh", "1", "P112", "Quill Maps", 0.75, EVIDENCE)]


@pytest.fixture
def doc():
    register_relations()
    relation = {"head": 1, "tail": 2, "relation": "P112", "score": 0.75, "evidence": [1]}
    document = from_json(with_entities(TEXT, *MENTIONS) | {"relations": [relation]})
    return add_results(spacy.blank("en")(TEXT), document)


def triples(doc):
    return [
        (head.text, head.id_, relation, tail.text, score, [sentence.text for sentence in evidence])
        for head, relation, tail, _, score, evidence in doc._.relations
    ]


def merged(doc):
    doc.ents = [doc.char_span(s.start_char, s.end_char, "NAME") for s in doc.spans["entities"]]
    return merge_entities(doc)


def through_json(doc, **options):
    return Doc(spacy.Vocab()).from_json(json.loads(json.dumps(doc.to_json(**options))))


ROUND_TRIPS = {
    "none": lambda doc: doc,
    "copy": Doc.copy,
    "bytes": lambda doc: Doc(spacy.Vocab()).from_bytes(doc.to_bytes()),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "DocBin": lambda doc: next(
        DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.Vocab())
    ),
    "JSON": through_json,
    "JSON with the extension": lambda doc: through_json(doc, underscore=["relations"]),
}


@pytest.mark.parametrize("round_trip", ROUND_TRIPS.values(), ids=ROUND_TRIPS)
def test_results_outlast_saving_and_merged_tokens(doc, round_trip):
    assert triples(round_trip(doc)) == TRIPLES
    assert triples(merged(round_trip(doc.copy()))) == TRIPLES
    later = round_trip(merged(doc))
    assert (len(later), triples(later)) == (6, TRIPLES)
    assert [span.text for span in later.spans["entities"]] == MENTIONS


def test_both_json_libraries_write_the_extension_alike(doc):
    record = doc.to_json(underscore=["relations"])
    assert json.loads(srsly.json_dumps(record)) == json.loads(json.dumps(record))
    assert record["_"]["relations"][0]["evidence"] == [{"start": 22, "end": 52}]


def test_joined_documents_keep_their_relations_in_place(doc):
    joined = Doc.from_docs([merged(doc.copy()), Doc(doc.vocab, ["Then", "again"]), doc])
    for _ in range(2):
        assert triples(joined) == TRIPLES * 2
        starts = [relation.head.start_char for relation in joined._.relations]
        assert starts == [joined.text.index("Tobin"), joined.text.rindex("Tobin")]
        with joined.retokenize() as retokenizer:
            retokenizer.merge(joined[:2])


def test_a_relation_reads_as_a_tuple_and_can_be_replaced(doc):
    (relation,) = doc._.relations
    assert (relation[0], relation[1:2], len(relation)) == (relation.head, ("P112",), 6)
    doc._.relations = [relation._replace(relation="founder")]
    assert [r.relation for r in doc._.relations] == ["founder"]


def test_a_document_saved_by_the_first_release_keeps_its_relations(doc):
    old = spacy.blank("en")(TEXT)
    stored = [[5, 7, "PER", "1"], "P112", [8, 10, "ORG", "2"], "founded", 0.75, [[5, 10]]]
    old.user_data["erica_relations"] = [stored]
    assert triples(Doc(old.vocab).from_bytes(old.to_bytes())) == TRIPLES


def test_two_processes_give_what_one_gives(relation_archive):
    nlp = spacy.blank("en")
    nlp.add_pipe("erica", config={"model": str(relation_archive), "coref_model": None})
    texts = ["Ilsa Voss founded Kelvar. " * count for count in (1, 2, 200)]

    def results(**options):
        return [[t[:4] for t in triples(doc)] for doc in nlp.pipe(texts, batch_size=1, **options)]

    torch.set_num_threads(2)  # The hang needs pools that have started.
    try:
        torch.ones(1_000_000).sum()
        expected = results()
        assert expected[0] and results(n_process=2) == expected
    finally:
        torch.set_num_threads(1)
    component = pickle.loads(pickle.dumps(nlp.get_pipe("erica")))
    assert [t[:4] for t in triples(component(nlp.make_doc(texts[0])))] == expected[0]
