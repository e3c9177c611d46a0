"""Gives the bundled model's training records the labels of the catalogue."""

from collections.abc import Collection

from recipes.relations.records import Json, spans_of

_TYPES = {
    "PER": "common/person",
    "ORG": "common/organisation",
    "LOC": "common/location",
    "TIME": "common/date",
}
_NATIONAL = ("an", "ans", "ish", "ese", "French", "Dutch", "Greek", "Swiss", "Soviet", "i")


def relabelled(record: Json, relations: Collection[str]) -> Json:
    """A record of the bundled model's, with the catalogue's types.

    DocRED's numbers, its other things and the nationalities among its places get no type.
    """
    for entity in record["entities"]:
        names = [record["text"][slice(*span)] for span in spans_of(entity["mentions"])]
        is_doubtful = entity.get("type") == "LOC" and any(n.endswith(_NATIONAL) for n in names)
        entity["type"] = None if is_doubtful else _TYPES.get(entity.get("type"))
    labelled = record.setdefault("labelled", {})
    labelled["types"] = [_TYPES[kind] for kind in labelled.get("types", _TYPES) if kind in _TYPES]
    labelled.setdefault("relations", sorted(relations))
    return record
