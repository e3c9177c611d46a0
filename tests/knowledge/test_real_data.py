"""Checks on the real data in data/. With `pytest -s` they print the figures of the docs."""

from pathlib import Path

import pytest

from erica_plugins.errors import InputError
from erica_plugins.formats.documents import read_documents
from erica_plugins.knowledge.kb.builder import Sources, build_knowledge_base
from erica_plugins.knowledge.kb.wikidata import WikidataReader

DATA = Path(__file__).parents[2] / "data"
GRAPH, DUMPS = DATA / "wikidata_kg", DATA / "wikidata_dump_sample"
LABELLED = DATA / "redocred" / "train.json"

pytestmark = pytest.mark.skipif(
    not all(path.exists() for path in (GRAPH, DUMPS, LABELLED)), reason="data/ is not unpacked"
)


def test_real_dumps_old_odd_and_cut_off(tmp_path):
    sources = Sources(wikidata=sorted(DUMPS.iterdir()))
    with pytest.raises(InputError, match="cut off after line 50"):
        build_knowledge_base(sources, tmp_path / "kb")
    statistics = build_knowledge_base(sources, tmp_path / "kb", WikidataReader(allow_cut_off=True))
    assert statistics["titles"] == 49
    assert statistics["skipped"]["deprecated_claims"] == 12


def test_distant_labels_mostly_agree_with_redocred(build, tmp_path):
    tables = {name: [GRAPH / f"{name}.tsv"] for name in ("triples", "entities", "relations")}
    build_knowledge_base(Sources(**tables), tmp_path / "kb")
    documents, _ = build(LABELLED, kb=tmp_path / "kb", min_words=0, min_entities=0, min_triples=0)

    def labels(documents):
        return {(d.title, r.head, r.tail, r.relation) for d in documents for r in d.relations}

    gold = labels(document for _, document in read_documents(LABELLED))
    relations = {label[-1] for label in gold}
    distant = {label for label in labels(documents) if label[-1] in relations}
    shared = len(distant & gold)
    print(f"\n{len(distant)} distant labels, {len(gold)} of Re-DocRED, {shared} in both")
    assert shared / len(distant) > 0.55
    assert shared / len(gold) > 0.04
