"""Finds the entities and relations of a graph by what a user types."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from erica_plugins.errors import InputError
from erica_plugins.graph.database import Connection
from erica_plugins.graph.relations import INVERSES, VAGUE_INVERSES

MOST_MATCHES = 10


def _folded(column: str) -> str:
    """In lower case, with no accents or dots, and a space on both sides of each word."""
    plain = f"replace(strip_accents(lower({column})), '.', '')"
    return rf"regexp_replace(' ' || {plain} || ' ', '[^\pL\pN]+', ' ', 'g')"


_SPELLINGS = f"""
WITH spellings AS (
    SELECT id, name, type, documents, {_folded("spelling")} AS folded, {_folded("$1")} AS asked
    FROM (SELECT *, unnest(list_append(names, value)) AS spelling FROM entities)
)"""
_MATCHES = f"""{_SPELLINGS}
SELECT min(CASE WHEN id = $1 THEN 0 WHEN folded = asked THEN 1 ELSE 2 END) AS distance,
    id IN (SELECT unnest([head, tail]) FROM facts) AS has_facts, id, name, type
FROM spellings
WHERE id = $1 OR (asked != ' ' AND list_has_all(split(folded, ' '), split(asked, ' ')))
GROUP BY id, name, type, documents ORDER BY documents DESC, name, id"""
_SIMILAR = f"""{_SPELLINGS}
SELECT name FROM spellings GROUP BY name
HAVING max(jaro_winkler_similarity(folded, asked)) > 0.85
ORDER BY max(jaro_winkler_similarity(folded, asked)) DESC, name LIMIT 3"""


def find_entities(connection: Connection, name: str) -> list[str]:
    """By id, or else by a whole name, or else by some words of one. Those with facts come first."""
    name = name.encode(errors="replace").decode().strip()
    matches = connection.execute(_MATCHES, [name]).fetchall()
    if not matches:
        similar = [repr(row[0]) for row in connection.execute(_SIMILAR, [name]).fetchall()]
        hint = f"; did you mean {' or '.join(similar)}?" if similar else ""
        raise InputError(f"the graph has no entity named {name!r}{hint}")
    matches = [row for row in matches if row[1] or not row[0]] or matches
    least = min(row[0] for row in matches)
    best = [row[2:] for row in matches if row[0] == least]
    if len(best) > MOST_MATCHES:
        listed = "".join(f"\n  {id_}  {label} ({type_})" for id_, label, type_ in best[:20])
        raise InputError(
            f"{name!r} fits {len(best)} entities; give a fuller name, or an id such as{listed}"
        )
    return [id_ for id_, *_ in best]


def find_relations(connection: Connection, names: Iterable[str]) -> list[str]:
    """By id or name, its inverse's too, or else by some words of a name."""
    stored = connection.execute(
        "SELECT DISTINCT relation, name FROM facts ORDER BY name"
    ).fetchall()
    labels = [(_words(label), relation) for relation, name in stored for label in (relation, name)]
    for inverse in (*INVERSES, *VAGUE_INVERSES):
        labels += [(_words(inverse.relation), inverse.kept), (_words(inverse.name), inverse.kept)]
    found = set()
    for name in names:
        asked = _words(name)
        whole = {relation for label, relation in labels if label == asked}
        part = {relation for label, relation in labels if asked.strip() and asked in label}
        if not (whole or part):
            known = [label for _, label in stored]
            likely = ", ".join(map(repr, get_close_matches(name, known) or known))
            raise InputError(f"the graph has no relation {name!r}; it has {likely or 'none'}")
        found |= whole or part
    return sorted(found)


def _words(label: str) -> str:
    return re.sub(r"[\W_]+", " ", f" {label.casefold()} ")
