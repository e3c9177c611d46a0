"""What we know of Wikidata's properties: which of them say the same thing from the other end."""

from typing import NamedTuple


class Inverse(NamedTuple):
    """`relation` from A to B is stored as `kept` from B to A."""

    relation: str
    name: str
    kept: str
    kept_name: str


INVERSES = (
    Inverse("P36", "capital", "P1376", "capital of"),
    Inverse(
        "P150",
        "contains administrative territorial entity",
        "P131",
        "located in the administrative territorial entity",
    ),
    Inverse("P156", "followed by", "P155", "follows"),
    Inverse("P355", "subsidiary", "P749", "parent organization"),
    Inverse("P527", "has part", "P361", "part of"),
    Inverse("P674", "characters", "P1441", "present in work"),
    Inverse("P710", "participant", "P1344", "participant of"),
    Inverse("P1366", "replaced by", "P1365", "replaces"),
    Inverse("P1830", "owner of", "P127", "owned by"),
)

_MAKERS = {
    "P50": "author",
    "P57": "director",
    "P58": "screenwriter",
    "P86": "composer",
    "P170": "creator",
    "P175": "performer",
    "P676": "lyrics by",
}
# These say less than their inverses, so they are turned only where the graph has the inverse.
VAGUE_INVERSES = (
    Inverse("P40", "child", "P22", "father"),
    Inverse("P40", "child", "P25", "mother"),
    Inverse("P1056", "product or material produced", "P176", "manufacturer"),
    *(Inverse("P800", "notable work", *maker) for maker in _MAKERS.items()),
)

SYMMETRIC = ("P26", "P47", "P190", "P451", "P530", "P3373")
