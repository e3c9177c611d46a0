import socket
from dataclasses import replace
from pathlib import Path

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


def test_a_dict_is_a_record_or_an_error(extractor):
    record = {"id": 7, "text": TEXT}
    assert extractor(record) == extractor([TEXT, record])[1] == replace(extractor(TEXT), id=7)
    for bad, problem in (({"a": TEXT}, "record: text: is missing"), (Path("a"), "reads files")):
        with pytest.raises(InputError, match=problem):
            extractor(bad)


def test_files_give_what_the_command_writes(extractor, extract, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.txt").write_text(TEXT)
    (folder / "b.csv").write_text(f'key,body,other\nk,"{TEXT}",Ilsa left.\n')
    documents = extractor.files(folder, text_column="body", id_column="key")
    assert [document.id for document in documents] == [str(folder / "a.txt"), "k"]
    graph = erica_plugins.merge(documents)
    for name, content, *options in (("a.jsonl", documents), ("a.ttl", graph, "--merge")):
        erica_plugins.write(content, folder / name)
        columns = "--text-column", "body", "--id-column", "key"
        extract(folder, *columns, "--output-file", tmp_path / name, *options)
        assert (folder / name).read_bytes() == (tmp_path / name).read_bytes()
    edges = erica_plugins.to_networkx(documents[0]).number_of_edges()
    assert edges == len(erica_plugins.to_json(documents[0])["relations"]) > 0
    paths = [folder / "a.txt", folder / "absent.txt"]
    assert len(extractor.files(paths, skip_bad=True)) == 1
    with pytest.raises(InputError, match="No such file"):
        extractor.files(paths)


def test_a_knowledge_base_from_csv_links_by_its_aliases(relation_archive, allennlp, tmp_path):
    (tmp_path / "triples.csv").write_text("head,relation,tail\nKG,makes,Velmarin\n")
    (tmp_path / "aliases.csv").write_text("Kelvar Group,Kelvar,KG\n")
    tables = "--csv", tmp_path / "triples.csv", "--aliases", tmp_path / "aliases.csv"
    allennlp("build-kb", *tables, "--output", tmp_path / "kb")
    document = erica_plugins.load(relation_archive, None, kb=tmp_path / "kb")(TEXT)
    assert {e.name: e.id for e in document.entities if e.id} == {"Kelvar": "Kelvar Group"}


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
