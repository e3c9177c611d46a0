from pathlib import Path

from erica_plugins.knowledge.corpus.storage import read_shard, shard_paths
from erica_plugins.knowledge.kb.builder import Sources

FIXTURES = Path(__file__).parents[2] / "fixtures" / "knowledge"
TSV_SOURCES = Sources(
    triples=[FIXTURES / "triples.tsv"],
    entities=[FIXTURES / "entities.tsv"],
    relations=[FIXTURES / "relations.tsv"],
)
ALL_INPUTS = [FIXTURES / name for name in ("pages.xml", "texts.jsonl", "docred.json")]


def read_corpus(folder):
    return [document for path in shard_paths(folder) for document in read_shard(path)]


def facts(document):
    ids = [entity.id for entity in document.entities]
    return {(ids[r.head], r.relation, ids[r.tail]) for r in document.relations}


def mentions(document):
    """The texts of each entity's mentions, under its id or else its name."""
    return {e.id or e.name: [document.text_of(m) for m in e.mentions] for e in document.entities}


def saved(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
