import socket

import pytest
import spacy
from allennlp.common import file_utils
from spacy.tokens import Doc

import erica_plugins
from erica_plugins.archives.slimming import slim_archive
from erica_plugins.errors import InputError
from tests.extraction.test_command import TEXT


@pytest.fixture(scope="module")
def extractor(relation_archive):
    return erica_plugins.load(relation_archive, None)


def test_a_text_gives_a_document_and_texts_give_a_list(extractor):
    document = extractor(TEXT)
    assert isinstance(document, erica_plugins.Document) and document.relations
    documents = extractor(iter([TEXT, ""] * 10))
    assert [d.entities for d in documents] == [document.entities, ()] * 10
    assert extractor([]) == []
    for bad, field in ((None, "text"), (b"a", "text"), (["a", 4], r"texts\[1\]")):
        with pytest.raises(InputError, match=f"^{field}: expected a string"):
            extractor(bad)


def test_the_spacy_component_survives_saving(extractor, relation_archive):
    nlp = spacy.blank("en")
    nlp.add_pipe("erica", config={"model": str(relation_archive), "coref_model": None})
    doc, document = Doc(nlp.vocab).from_bytes(nlp(TEXT).to_bytes()), extractor(TEXT)
    entities = document.entities
    assert [((s.start_char, s.end_char), s.label_, s.id_) for s in doc.spans["entities"]] == sorted(
        (mention, entity.type, str(n))
        for n, entity in enumerate(entities)
        for mention in entity.mentions
    )
    assert [(r.head.text, r.relation, r.tail.text, r.score) for r in doc._.relations] == [
        (entities[r.head].name, r.relation, entities[r.tail].name, r.score)
        for r in document.relations
    ]
    assert doc._.relations[0].tail.text.split()[-1] in doc._.relations[0].evidence[-1].text
    assert nlp("")._.relations == []


def test_slim_archives_run_on_a_local_encoder_with_no_network(
    relation_archive, coref_run, tmp_path, monkeypatch
):
    archives = tmp_path / "relations.tar.gz", tmp_path / "coref.tar.gz"
    for whole, slim in zip(
        (relation_archive, coref_run[1] / "model.tar.gz"), archives, strict=True
    ):
        slim_archive(whole, slim)
    encoder = relation_archive.parent / "encoder"
    monkeypatch.chdir(tmp_path)  # The archives' own model_name leads nowhere from here.
    monkeypatch.setattr(file_utils, "CACHE_ROOT", tmp_path)
    for name in ("getaddrinfo", "create_connection"):
        monkeypatch.setattr(socket, name, lambda *a, **k: pytest.fail("used the network"))
    for feed_coref in (False, True):
        assert erica_plugins.load(*archives, encoder=encoder, feed_coref=feed_coref)(TEXT).relations
    with pytest.raises(InputError, match="holds a CorefResolver, not a RelationExtractor"):
        erica_plugins.load(archives[1], encoder=encoder)
