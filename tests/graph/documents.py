"""Annotated documents written out by hand, so that no model is needed."""

from erica_plugins import Document, Entity, Mention, Relation, merge
from erica_plugins.document import Span

NAMES = {
    **{"P17": "country", "P19": "place of birth", "P26": "spouse", "P108": "employer"},
    **{"P112": "founded by", "P131": "located in", "P159": "headquarters location"},
    **{"P355": "subsidiary", "P571": "inception", "P749": "parent organization"},
}


def document(name, *statements, score=0.9, ids=None):
    """A sentence for each: `PER Ilsa Voss/Voss`, or `ORG Kelvar > P112 > PER Ilsa Voss`."""
    text, sentences, mentions, relations = "", [], {}, []
    for statement in statements:
        start, parts = len(text), statement.split(" > ")
        for end in parts[::2]:
            for spelling in end.partition(" ")[2].split("/"):
                mentions.setdefault(end, []).append(Mention(len(text), len(text) + len(spelling)))
                text += f"{spelling} and "
        text += "so on.\n"
        sentences.append(Span(start, len(text) - 1))
        if len(parts) == 3:
            head, tail = (list(mentions).index(end) for end in parts[::2])
            label = NAMES.get(parts[1])
            relations.append(Relation(head, tail, parts[1], label, score, (len(sentences) - 1,)))
    entities = tuple(
        Entity(text[slice(*own[0])], tuple(own), end.partition(" ")[0].strip("?") or None)
        for end, own in mentions.items()
    )
    entities = tuple(Entity(e.name, e.mentions, e.type, (ids or {}).get(e.name)) for e in entities)
    return Document(text, (), tuple(sentences), entities, tuple(relations), name)


def graph_of(*documents, **options):
    """Each document is a statement, or a list of them."""
    lists = ([own] if isinstance(own, str) else own for own in documents)
    built = [document(f"d{n}", *own, f"NUM {n}") for n, own in enumerate(lists)]
    return merge(built, **options)


def groups(*documents, **options):
    """For the first entity of each document, a letter that is the same for the same node."""
    ids = [d.entities[0].id for d in graph_of(*documents, **options).documents()]
    return "".join("abcdefghij"[list(dict.fromkeys(ids)).index(id_)] for id_ in ids)


def triples(graph):
    return [(fact.head.name, fact.relation, fact.tail.name) for fact in graph.facts()]


def news():
    return [
        document(
            "report.pdf",
            "ORG Dalmark Freight Ltd > P159 > LOC Bergen",
            "ORG Dalmark Freight Ltd > P571 > TIME March 1987",
            "ORG Dalmark Freight Ltd > P355 > ORG Kelvar",
            "LOC Bergen > P17 > LOC Norway",
            "ORG Dalmark Freight Ltd > P17 > LOC Norway",
            "PER Mara Quill",
        ),
        document(
            "takeover.txt",
            "ORG Kelvar > P112 > PER Zoë Voss/Voss",
            "ORG Kelvar > P749 > ORG Dalmark Freight",
            score=0.8,
        ),
        document(
            "visit.eml",
            "PER Ruben Aske > P108 > ORG Dalmark",
            "ORG Halvik Bank > P571 > TIME 1987-03",
        ),
    ]
