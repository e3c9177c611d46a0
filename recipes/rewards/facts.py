"""One knowledge base from the Wikidata subgraph and BEAR, less the relations kept unseen."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from erica_plugins.formats.records import read_records
from erica_plugins.knowledge.kb.builder import Sources, build_knowledge_base
from erica_plugins.knowledge.kb.triple_files import read_tsv_triples
from recipes.relations.pairs import UNSEEN


def build_facts(data: Path, output: Path) -> dict[str, Any]:
    graph = data / "wikidata_kg"
    triples: list[Sequence[str]] = list(read_tsv_triples(graph / "triples.tsv"))
    names: dict[str, list[str]] = {}
    for path in sorted((data / "bear/BEAR-big").glob("P*.jsonl")):
        for _, fact in read_records(path):
            triples.append((fact["sub_id"], path.stem, fact["obj_id"]))
            names[fact["sub_id"]] = [fact["sub_label"], *fact["sub_aliases"]]
            names.setdefault(fact["obj_id"], [fact["obj_label"]])
    with TemporaryDirectory() as folder:
        kept = _table(Path(folder, "triples.tsv"), (t for t in triples if t[1] not in UNSEEN))
        named = _table(Path(folder, "names.tsv"), ([id_, *own] for id_, own in names.items()))
        entities, relations = [graph / "entities.tsv", named], [graph / "relations.tsv"]
        sources = Sources(triples=[kept], entities=entities, relations=relations)
        return build_knowledge_base(sources, output)


def _table(path: Path, rows: Iterable[Sequence[str]]) -> Path:
    path.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    return path
