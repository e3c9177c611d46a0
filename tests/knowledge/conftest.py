from dataclasses import replace
from itertools import count

import pytest

from erica_plugins.knowledge.corpus.builder import build_corpus
from erica_plugins.knowledge.corpus.settings import CorpusSettings
from erica_plugins.knowledge.kb.builder import Sources, build_knowledge_base
from tests.knowledge.helpers import FIXTURES, TSV_SOURCES, read_corpus

NAMES = {
    "PERSON": ["Ilsa Voss", "Voss", "Tobin Marsh", "Marsh"],
    "ORG": ["Kelvar", "Republic"],
    "GPE": ["Orvale", "Dunmere", "RB"],
    "CARDINAL": ["seven"],
}


@pytest.fixture(scope="session")
def kb(tmp_path_factory):
    """Made from the dump, so it has Wikipedia's titles."""
    path = tmp_path_factory.mktemp("kb") / "kb.duckdb"
    build_knowledge_base(Sources(wikidata=[FIXTURES / "wikidata.json"]), path)
    return path


@pytest.fixture(scope="session")
def kb_without_titles(tmp_path_factory):
    path = tmp_path_factory.mktemp("kb") / "kb.duckdb"
    build_knowledge_base(TSV_SOURCES, path)
    return path


@pytest.fixture(scope="session")
def settings(tmp_path_factory):
    """Low minimums, and a pipeline that knows the fixtures' names."""
    import spacy

    pipeline = spacy.blank("en")
    patterns = [{"label": label, "pattern": name} for label in NAMES for name in NAMES[label]]
    pipeline.add_pipe("entity_ruler").add_patterns(patterns)
    folder = tmp_path_factory.mktemp("pipeline")
    pipeline.to_disk(folder)
    return CorpusSettings(min_words=5, min_entities=2, min_triples=1, spacy_pipeline=str(folder))


@pytest.fixture
def build(kb, settings, tmp_path):
    """Builds a corpus in a new folder, and returns its documents and statistics."""
    numbers = count()

    def run(*inputs, kb=kb, exclude=(), **changes):
        folder = tmp_path / f"corpus{next(numbers)}"
        statistics = build_corpus(inputs, kb, folder, exclude, replace(settings, **changes))
        return read_corpus(folder), statistics

    return run
