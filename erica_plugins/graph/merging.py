"""Decides which of the documents' entities are one.

Only the distinct names and the places are in memory. Entities pass through a family at a time.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from erica_plugins.formats.aliases import Aliases
from erica_plugins.graph.database import Connection, Spool, digest, insert, rows_of
from erica_plugins.graph.families import Families
from erica_plugins.graph.kinds import UNTELLING, Kind
from erica_plugins.graph.locations import COUNTRY, WITHIN, Location, Places
from erica_plugins.graph.namesakes import Member, Namesakes
from erica_plugins.graph.relations import SYMMETRIC
from erica_plugins.graph.spellings import Spelling, apply_aliases, settle_countries, settle_kinds
from erica_plugins.text.names import best_name, is_proper_name

logger = logging.getLogger(__name__)

SURE = 0.75
"""A triple that scores less is too often wrong to join or part entities."""

_LIKELY = 0.3
_CITIZENSHIP, _ORIGIN = "P27", "P495"

_SPELLINGS = f"""
CREATE TEMP TABLE spelt AS
WITH countries AS (
    SELECT DISTINCT document, tail AS number, true AS is_country
    FROM triples WHERE relation IN {(COUNTRY, _CITIZENSHIP, _ORIGIN)} AND score >= {_LIKELY}
)
SELECT * REPLACE (is_country IS NOT NULL AS is_country),
    dense_rank() OVER (ORDER BY names, type, kb_id, is_country) - 1 AS spelling
FROM document_entities LEFT JOIN countries USING (document, number);

CREATE TEMP TABLE families (spelling BIGINT, family VARCHAR, is_telling BOOLEAN, surname VARCHAR);
"""

# Each sure triple, once from each end. `other` is the entity at the other end, as merged so far.
_SURE_LINKS = f"""
CREATE TEMP TABLE sure_triples AS
SELECT t.document, head, relation, tail, h.spelling AS head_spelling, e.spelling AS tail_spelling
FROM forward_triples t
JOIN spelt h ON h.document = t.document AND h.number = head
JOIN spelt e ON e.document = t.document AND e.number = tail
WHERE score >= {SURE};

CREATE TEMP VIEW links AS
SELECT l.document, l.number, relation, is_head, relation IN {SYMMETRIC} OR is_head AS direction,
    m.entity AS other, is_telling
FROM (
    SELECT document, head AS number, relation, true AS is_head, tail AS other, tail_spelling AS s
    FROM sure_triples
    UNION ALL SELECT document, tail, relation, false, head, head_spelling FROM sure_triples
) l
JOIN members m ON m.document = l.document AND m.number = l.other
JOIN families ON spelling = s
"""

# Rows are sorted and then grouped here, since DuckDB sorts on disk but builds lists in memory.
_FAMILY_MEMBERS = """
SELECT entity, spelling, document, number, relation, is_head, direction, other, is_telling
FROM members JOIN spelt USING (document, number) LEFT JOIN links USING (document, number)
ORDER BY entity, spelling, document, number
"""

_ENTITY_SPELLINGS = """
SELECT entity, documents, spelling, count(*)
FROM members JOIN spelt USING (document, number)
JOIN (SELECT entity, count(DISTINCT document) AS documents FROM members GROUP BY ALL) USING (entity)
GROUP BY ALL ORDER BY ALL
"""

_SURNAMES = """
UPDATE members SET entity = found.entity FROM (
    WITH people AS (
        SELECT document, number, entity, surname, family IS NULL AS is_bare,
            relation, direction, other
        FROM links JOIN members USING (document, number) JOIN spelt USING (document, number)
        JOIN families f USING (spelling)
        WHERE links.is_telling AND surname IS NOT NULL
    )
    SELECT document, number, min(named.entity) AS entity
    FROM people JOIN (
        SELECT DISTINCT entity, surname, relation, direction, other FROM people WHERE NOT is_bare
    ) named USING (surname, relation, direction, other)
    WHERE is_bare GROUP BY document, number HAVING count(DISTINCT named.entity) = 1
) found
WHERE found.document = members.document AND found.number = members.number
"""


def write_entities(connection: Connection, aliases: Sequence[Aliases]) -> None:
    """Fills `members` and `entities`."""
    connection.execute(_SPELLINGS)
    connection.execute(_SURE_LINKS)
    query = """SELECT names, type, kb_id, is_country, count(*) FROM spelt
        GROUP BY spelling, names, type, kb_id, is_country ORDER BY spelling"""
    spellings = [Spelling(*row) for row in rows_of(connection, query)]
    settle_kinds(spellings)
    settle_countries(spellings)
    rows = apply_aliases(spellings, aliases)
    if aliases and not rows:
        logger.warning("no entity has any of the aliases, such as %r", aliases[0].names[0])
    dates = _join_by_name(connection, spellings)
    _part_namesakes(connection, spellings, dates)
    connection.execute(_SURNAMES)
    insert(connection, "entities", _entities(connection, spellings, rows))


def _join_by_name(connection: Connection, spellings: Sequence[Spelling]) -> dict[str, str]:
    """Makes each family an entity, and returns the values of those that are dates."""
    query = "SELECT DISTINCT head_spelling, tail_spelling FROM sure_triples"
    pairs = ((spellings[head], spellings[tail]) for head, tail in rows_of(connection, query))
    families = Families(spellings, pairs)
    dates, table = {}, Spool("families")
    for number, spelling in enumerate(spellings):
        head, name = families.head(spelling), spelling.fullest
        family = "e" + digest(*head) if head else spelling.anchor
        if family and spelling.value:
            dates[family] = spelling.value
        is_telling = spelling.kind not in UNTELLING
        # Mrs Voss may share a fact with Tor Voss.
        has_surname = spelling.kind == Kind.PERSON and (head or not name.gender)
        table.add([(number, family, is_telling, name.words[-1] if has_surname else None)])
    table.insert(connection)
    connection.execute(
        """INSERT INTO members SELECT document, number, coalesce(family, own_id)
        FROM spelt JOIN families USING (spelling)"""
    )
    return dates


def _part_namesakes(
    connection: Connection, spellings: Sequence[Spelling], dates: Mapping[str, str]
) -> None:
    query = f"""SELECT DISTINCT '', entity, relation, other, 1.0::DOUBLE
        FROM links JOIN members USING (document, number)
        WHERE is_head AND relation IN {(*WITHIN, _CITIZENSHIP)}"""
    locations = list(map(Location._make, rows_of(connection, query)))
    countries = {fact.tail for fact in locations if fact.relation in (COUNTRY, _CITIZENSHIP)}
    namesakes = Namesakes(Places(locations), countries, dates)
    table = Spool("members")
    for family, rows in groupby(rows_of(connection, _FAMILY_MEMBERS), itemgetter(0)):
        members = [
            _member(document, number, spellings[spelling], links)
            for (spelling, document, number), links in groupby(rows, itemgetter(1, 2, 3))
        ]
        for marks, group in namesakes.part(members):
            anchor = next((m.spelling.anchor for m in group if m.spelling.anchor), None)
            id_ = anchor or ("e" + digest(family, marks) if marks else family)
            table.add((member.document, member.number, id_) for member in group)
    connection.execute("DELETE FROM members")
    table.insert(connection)


def _member(document: str, number: int, spelling: Spelling, links: Iterable[tuple]) -> Member:
    tails, ties = defaultdict(list), set()
    for *_, relation, is_head, direction, other, is_telling in links:
        if is_head:
            tails[relation].append(other)
        if is_telling:
            ties.add((relation, direction, other))
    return Member(document, number, spelling, tails, frozenset(ties))


def _entities(
    connection: Connection, spellings: Sequence[Spelling], aliases: Mapping[str, Aliases]
) -> Iterator[tuple]:
    for (id_, documents), rows in groupby(rows_of(connection, _ENTITY_SPELLINGS), itemgetter(0, 1)):
        own = [(spellings[number], count) for *_, number, count in rows]
        used: Counter[str] = Counter()
        types: Counter[str | None] = Counter()
        for spelling, count in own:
            used[spelling.fullest.spelling] += count
            types[spelling.type] += count if spelling.type else 0
        names = {n for s, _ in own for n in (s.names[0], *filter(is_proper_name, s.names[1:]))}
        first, row = own[0][0], aliases.get(id_)
        if row:
            name = row.names[0]
        elif len(used) == 1 or first.kind in (Kind.DATE, Kind.NUMBER):
            name = used.most_common(1)[0][0]
        else:
            name = best_name({n: used[n] for n in sorted(used, key=len, reverse=True)}, first.kind)
        kb_id = id_ if any(spelling.kb_id == id_ for spelling, _ in own) else None
        names.update([name], row.names if row else ())
        yield id_, name, types.most_common(1)[0][0], sorted(names), first.value, kb_id, documents
