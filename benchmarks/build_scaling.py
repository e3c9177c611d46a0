"""Does ten times the input take at most eleven times as long, in the same memory?

    python benchmarks/build_scaling.py [--only kb|sort|corpus]

Each size runs in a new process, on invented data. Time is CPU time after a warm-up, so that
loading libraries does not flatter the ratio.
"""

import argparse
import json
import multiprocessing
import random
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from memory import peak_megabytes

from erica_plugins.knowledge.corpus.builder import build_corpus
from erica_plugins.knowledge.corpus.settings import CorpusSettings
from erica_plugins.knowledge.kb.builder import Sources, build_knowledge_base

# Low, so that the ratio shows growth and not the filling of the allowance.
KB_MEMORY_MB = 50
KB_ITEMS = 15_000
# Most of a real dump is text in other languages. The `sort` case has none, so that it can have
# many more rows than fit in memory.
OTHER_LANGUAGES = 100
SORT_ITEMS = 60_000
CLAIMS = 5
# One short run is at the mercy of a shared machine, so they are averaged around the long one.
SMALL_RUNS = 6
CORPUS_PAGES = 20
CORPUS_ITEMS = 5_000
SHARD_CHARACTERS = 100_000
PARAGRAPHS = 4
SYLLABLES = ["kel", "var", "dun", "mer", "ors", "bre", "nna", "tob", "vos", "qui"]
SENTENCE = (
    "In {year} [[{0}]] sent a small party along the coast to [[{1}|the yard of {1}]], where it "
    "stayed for most of a long winter and drew the first charts of the bay.<ref>{{{{cite}}}}</ref> "
)


def name(number: int) -> str:
    syllables = [SYLLABLES[int(digit)] for digit in f"{number:06}"]
    return f"{''.join(syllables[:3])} {''.join(syllables[3:])}".title()


def tail(number: int, claim: int, items: int) -> int:
    return (number * 7919 + claim * 104_729) % items


def write_dump(path: Path, items: int, languages: int = 0) -> Path:
    texts = {f"l{n}": {"language": f"l{n}", "value": name(n)} for n in range(languages)}
    descriptions = json.dumps(texts)
    with path.open("w") as file:
        for number in range(items):
            claims = {}
            for claim in range(CLAIMS):
                value = {"entity-type": "item", "id": f"Q{tail(number, claim, items)}"}
                datavalue = {"type": "wikibase-entityid", "value": value}
                claims[f"P{claim}"] = [{"mainsnak": {"snaktype": "value", "datavalue": datavalue}}]
            item = {
                "type": "item",
                "id": f"Q{number}",
                "labels": {"en": {"value": name(number)}},
                "sitelinks": {"enwiki": {"title": name(number)}},
                "claims": claims,
            }
            file.write(f'{json.dumps(item)[:-1]}, "descriptions": {descriptions}}}\n')
    return path


def write_pages(path: Path, pages: int) -> Path:
    """Each paragraph passes the paper's filters, and has about its 187 words."""
    chance = random.Random(pages)

    def sentence() -> str:
        head = chance.randrange(CORPUS_ITEMS)
        names = name(head), name(tail(head, 1, CORPUS_ITEMS))
        return SENTENCE.format(*names, year=chance.randrange(1700, 2000)).replace("<", "&lt;")

    with path.open("w") as file:
        file.write("<mediawiki>")
        for page in range(pages):
            text = "\n\n".join("".join(sentence() for _ in range(5)) for _ in range(PARAGRAPHS))
            file.write(f"<page><title>Voyage {page}</title><ns>0</ns><id>{page}</id>")
            file.write(f"<revision><id>{page}</id><text>{text}</text></revision></page>")
        file.write("</mediawiki>")
    return path


def measured(build: Callable[[], dict[str, Any]], *keys: str) -> dict[str, Any]:
    start = time.process_time()
    statistics = build()
    seconds = time.process_time() - start
    result = {key: statistics[key] for key in keys}
    return result | {"cpu_seconds": round(seconds, 2), "peak_mb": peak_megabytes()}


def small_kb(folder: Path) -> Path:
    dump = write_dump(folder / "small.json", CORPUS_ITEMS)
    build_knowledge_base(Sources(wikidata=[dump]), folder / "small.duckdb")
    return folder / "small.duckdb"


def run_kb(items: int, languages: int, folder: Path, scale: int) -> dict[str, Any]:
    small_kb(folder)
    sources = Sources(wikidata=[write_dump(folder / "dump.json", items * scale, languages)])
    return measured(
        lambda: build_knowledge_base(sources, folder / "kb.duckdb", memory_mb=KB_MEMORY_MB),
        "triples",
    )


def run_corpus(folder: Path, scale: int) -> dict[str, Any]:
    kb = small_kb(folder)
    build_corpus([write_pages(folder / "warm.xml", 2)], kb, folder / "warm")
    pages = write_pages(folder / "pages.xml", CORPUS_PAGES * scale)
    settings = CorpusSettings(shard_characters=SHARD_CHARACTERS)
    return measured(
        lambda: build_corpus([pages], kb, folder / "corpus", settings=settings),
        "documents",
        "words_per_document",
    )


def in_a_new_process(run: Callable[[Path, int], dict[str, Any]], scale: int) -> dict[str, Any]:
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, context) as pool:
        return pool.submit(run, Path(folder), scale).result()


def compare(run: Callable[[Path, int], dict[str, Any]]) -> dict[str, Any]:
    before = [in_a_new_process(run, 1) for _ in range(SMALL_RUNS // 2)]
    large = in_a_new_process(run, 10)
    runs = before + [in_a_new_process(run, 1) for _ in range(SMALL_RUNS // 2)]
    small = runs[0] | {"cpu_seconds": round(mean(r["cpu_seconds"] for r in runs), 2)}
    result = {
        "1x": small,
        "10x": large,
        "time_ratio": round(large["cpu_seconds"] / small["cpu_seconds"], 2),
        "memory_ratio": round(large["peak_mb"] / small["peak_mb"], 2),
    }
    if "documents" in large:
        hours = large["cpu_seconds"] / large["documents"] * 1_000_000 / 3600
        result["cpu_hours_for_a_million_documents"] = round(hours, 1)
    return result


def main() -> None:
    runs: dict[str, Callable[[Path, int], dict[str, Any]]] = {
        "kb": partial(run_kb, KB_ITEMS, OTHER_LANGUAGES),
        "sort": partial(run_kb, SORT_ITEMS, 0),
        "corpus": run_corpus,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(runs))
    only = parser.parse_args().only
    results = {command: compare(run) for command, run in runs.items() if only in (None, command)}
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
