"""Makes one fact of all the triples that say the same thing about two merged entities."""

from erica_plugins.graph import locations
from erica_plugins.graph.database import Connection, insert, rows_of
from erica_plugins.graph.relations import INVERSES, SYMMETRIC, VAGUE_INVERSES

_FORWARD = """
CREATE TEMP VIEW forward_triples AS
SELECT document, score, sentences,
    if(kept IS NULL, head, tail) AS head, if(kept IS NULL, tail, head) AS tail,
    coalesce(kept, relation) AS relation, coalesce(kept_name, triples.name, relation) AS name
FROM triples LEFT JOIN (FROM inverses WHERE NOT is_vague) USING (relation)
"""

_MERGED = f"""
CREATE TEMP VIEW merged_triples AS
SELECT t.* EXCLUDE (head, tail),
    if(relation IN {SYMMETRIC}, least(h.entity, e.entity), h.entity) AS head,
    if(relation IN {SYMMETRIC}, greatest(h.entity, e.entity), e.entity) AS tail
FROM forward_triples t
JOIN members h ON h.document = t.document AND h.number = t.head
JOIN members e ON e.document = t.document AND e.number = t.tail
WHERE h.entity != e.entity
"""

_STATEMENTS = """
CREATE TEMP TABLE statements AS
WITH turned AS (
    SELECT DISTINCT t.tail AS head, i.relation, t.head AS tail, kept, kept_name
    FROM merged_triples t JOIN inverses i ON i.is_vague AND i.kept = t.relation
), ends AS (
    SELECT document, score, sentences,
        if(kept IS NULL, head, tail) AS head, if(kept IS NULL, tail, head) AS tail,
        coalesce(kept, relation) AS relation, coalesce(kept_name, name) AS name
    FROM merged_triples LEFT JOIN turned USING (head, relation, tail)
)
SELECT 'f' || sha256(json_array(head, relation, tail)::VARCHAR)[:16] AS fact, * FROM ends
"""

_FACTS = """
INSERT INTO facts
SELECT fact, head, relation, tail, min(name), max(score), false
FROM statements GROUP BY fact, head, relation, tail ORDER BY head, relation, tail;

INSERT INTO sources
SELECT fact, document, sentence, max(score)
FROM (
    SELECT fact, document, score, unnest(if(sentences = [], [NULL], sentences)) AS sentence
    FROM statements
)
GROUP BY ALL ORDER BY ALL
"""


def define_views(connection: Connection) -> None:
    """`forward_triples` turns each inverse, and `merged_triples` has entities' ids as ends."""
    connection.execute(
        """CREATE TEMP TABLE inverses (
            relation VARCHAR, name VARCHAR, kept VARCHAR, kept_name VARCHAR, is_vague BOOLEAN
        )"""
    )
    inverses = (*INVERSES, *VAGUE_INVERSES)
    insert(connection, "inverses", ((*pair, pair in VAGUE_INVERSES) for pair in inverses))
    connection.execute(_FORWARD)
    connection.execute(_MERGED)


def write_facts(connection: Connection) -> None:
    """Fills `facts` and `sources` from `triples` and `members`."""
    connection.execute(_STATEMENTS)
    connection.execute(_FACTS)
    query = f"""SELECT id, head, relation, tail, score FROM facts
        WHERE relation IN {locations.RELATIONS}"""
    places = locations.Places(map(locations.Location._make, rows_of(connection, query)))
    connection.execute("CREATE TEMP TABLE implied_facts (id VARCHAR)")
    insert(connection, "implied_facts", ([fact.id] for fact in places.remove_implied()))
    connection.execute("UPDATE facts SET implied = true WHERE id IN (FROM implied_facts)")
