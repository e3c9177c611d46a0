"""Wikipedia's redirects. There are millions, so they stay on disk."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from erica_plugins.knowledge.corpus.articles import Redirect
from erica_plugins.knowledge.kb.database import GIVEN, creating, open_read_only, select, staging

MAX_HOPS = 16


@contextmanager
def storing_redirects(path: Path) -> Iterator[Callable[[Redirect], object]]:
    """Yields a function that adds a redirect."""
    statement = """CREATE TABLE redirects AS
        SELECT title, min(target) AS target FROM {staged} GROUP BY title"""
    with (
        creating(path) as connection,
        staging(connection, path.with_suffix(".csv"), Redirect._fields, statement) as add,
    ):
        yield add


def follow_redirects(path: Path, titles: Iterable[str]) -> dict[str, str | None]:
    """The page at which each title ends. `None` for a loop, or a chain of over `MAX_HOPS`."""
    query = f"SELECT title, target FROM redirects WHERE title IN {GIVEN}"
    ends: dict[str, str | None] = {}
    moving = {title: title for title in titles}
    with open_read_only(path) as connection:
        for _ in range(MAX_HOPS + 1):
            if not moving:
                break
            targets = dict(select(connection, query, moving.values()))
            ends |= {title: page for title, page in moving.items() if page not in targets}
            moving = {title: targets[page] for title, page in moving.items() if page in targets}
    return ends | dict.fromkeys(moving)
