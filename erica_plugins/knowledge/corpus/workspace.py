"""The state of an unfinished corpus: its input in chunks, and a tally for each finished chunk."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from erica_plugins.files import replacing
from erica_plugins.knowledge.corpus import storage
from erica_plugins.knowledge.corpus.articles import Article, Redirect
from erica_plugins.knowledge.corpus.inputs import read_input
from erica_plugins.knowledge.corpus.supervision import Supervisor
from erica_plugins.knowledge.corpus.tally import Tally
from erica_plugins.knowledge.corpus.wikipedia.redirects import storing_redirects

_PLAN = "plan.json"
_REDIRECTS = "redirects.duckdb"


@dataclass(frozen=True)
class Workspace:
    """Every file appears whole or not at all, so a run may be killed at any time."""

    folder: Path
    """The corpus."""

    @property
    def state(self) -> Path:
        return self.folder / storage.UNFINISHED

    @property
    def redirects(self) -> Path:
        return self.state / _REDIRECTS

    def prepare(self, files: Iterable[Path], recipe: dict[str, Any], characters: int) -> None:
        """Reads all the input first: a link may need a redirect from the end of the dump."""
        with replacing(self.state) as draft:
            draft.mkdir()
            chunks = 0
            with storing_redirects(draft / _REDIRECTS) as store_redirect:

                def articles() -> Iterator[Article]:
                    items = (item for file in files for item in read_input(file))
                    for item in tqdm(items, "reading", unit=" pages", disable=None):
                        if isinstance(item, Redirect):
                            store_redirect(item)
                        else:
                            yield item

                for chunk in _chunks(articles(), characters):
                    (draft / _chunk_name(chunks)).write_bytes(gzip.compress(chunk.encode(), 1))
                    chunks += 1
            (draft / _PLAN).write_text(json.dumps({"recipe": recipe, "chunks": chunks}))

    def recipe(self) -> dict[str, Any]:
        return self._plan()["recipe"]

    def chunks(self) -> range:
        return range(self._plan()["chunks"])

    def is_done(self, index: int) -> bool:
        return self._tally_path(index).exists()

    def counts(self, index: int) -> dict[str, dict[str, int]]:
        return json.loads(self._tally_path(index).read_bytes())

    def build_shard(self, supervisor: Supervisor, index: int) -> None:
        """The one function that workers run, in any process and on Ray."""
        tally = Tally()
        with gzip.open(self.state / _chunk_name(index)) as lines:
            documents = list(supervisor.label((Article(*json.loads(x)) for x in lines), tally))
        if documents:
            storage.write_shard(self.folder / storage.shard_name(index), documents)
        with replacing(self._tally_path(index)) as draft:
            draft.write_text(json.dumps(vars(tally)))

    def _plan(self) -> dict[str, Any]:
        return json.loads((self.state / _PLAN).read_bytes())

    def _tally_path(self, index: int) -> Path:
        return self.state / f"tally-{index:05}.json"


def _chunk_name(index: int) -> str:
    return f"chunk-{index:05}.jsonl.gz"


def _chunks(articles: Iterable[Article], characters: int) -> Iterator[str]:
    """JSON lines. Only content is measured, so that the files' paths do not move the cuts."""
    lines: list[str] = []
    size = 0
    for article in articles:
        lines.append(json.dumps(article) + "\n")
        size += len(str(article.content))
        if size >= characters:
            yield "".join(lines)
            lines, size = [], 0
    if lines:
        yield "".join(lines)
