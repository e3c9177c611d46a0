"""Checks on real data. With `pytest -s` they print the figures of the docs."""

import pytest

from erica_plugins.errors import InputError
from erica_plugins.formats.documents import read_documents
from erica_plugins.knowledge.kb.builder import Sources, build_knowledge_base
from erica_plugins.knowledge.kb.wikidata import WikidataReader


def test_real_dumps_old_odd_and_cut_off(real_data, tmp_path):
    sources = Sources(wikidata=sorted(real_data("wikidata_dump_sample").iterdir()))
    with pytest.raises(InputError, match="cut off after line 50"):
        build_knowledge_base(sources, tmp_path / "kb")
    statistics = build_knowledge_base(sources, tmp_path / "kb", WikidataReader(allow_cut_off=True))
    assert statistics["titles"] == 49
    assert statistics["skipped"]["deprecated_claims"] == 12


def test_distant_labels_mostly_agree_with_redocred(real_data, build, tmp_path):
    graph, labelled = real_data("wikidata_kg"), real_data("redocred") / "train.json"
    tables = {name: [graph / f"{name}.tsv"] for name in ("triples", "entities", "relations")}
    build_knowledge_base(Sources(**tables), tmp_path / "kb")
    documents, _ = build(labelled, kb=tmp_path / "kb", min_words=0, min_entities=0, min_triples=0)

    def labels(documents):
        return {(d.title, r.head, r.tail, r.relation) for d in documents for r in d.relations}

    gold = labels(document for _, document in read_documents(labelled))
    relations = {label[-1] for label in gold}
    distant = {label for label in labels(documents) if label[-1] in relations}
    shared = len(distant & gold)
    print(f"\n{len(distant)} distant labels, {len(gold)} of Re-DocRED, {shared} in both")
    assert shared / len(distant) > 0.55
    assert shared / len(gold) > 0.04
