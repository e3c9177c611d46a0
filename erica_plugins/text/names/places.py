"""The adjectives and other names of places: "Norwegian" for Norway, "Britain" for the UK."""

_IRREGULAR = (
    "unitedstates us usa america american unitedstatesofamerica, "
    "unitedkingdom uk britain greatbritain british, sovietunion ussr soviet, "
    "netherlands holland dutch, newyorkcity newyork, england english, scotland scottish scots, "
    "wales welsh, ireland irish, france french, spain spanish, portugal portuguese, "
    "germany german, denmark danish, norway norwegian, sweden swedish, finland finnish, "
    "poland polish, switzerland swiss, greece greek, turkey turkish, belgium belgian, "
    "czechrepublic czechia czech, slovakia slovak, cyprus cypriot, thailand thai, "
    "philippines philippine filipino, peru peruvian, argentina argentine, lebanon lebanese, "
    "afghanistan afghan, kazakhstan kazakh, uzbekistan uzbek, saudiarabia saudi, "
    "somalia somali, madagascar malagasy, flanders flemish, cornwall cornish, venice venetian, "
    "naples neapolitan"
)
_PLACES = {form: row.split()[0] for row in _IRREGULAR.split(",") for form in row.split()}
_NOUNS = frozenset(_PLACES.values()) | {
    *("us", "usa", "america", "unitedstatesofamerica", "uk", "britain", "greatbritain"),
    *("ussr", "holland", "newyork", "czechia"),
}
# An adjective's ending, and the endings of the place that it may replace.
_ENDINGS = (
    ("ian", ("", "a", "y", "e", "ia")),
    ("an", ("", "a", "e", "o")),
    ("ese", ("", "a")),
    ("i", ("",)),
    ("ic", ("",)),
)
_SHORTEST_STEM = 3


def usual_place(letters: str) -> str | None:
    """One spelling for a place whose other names and adjectives no rule gives."""
    return _PLACES.get(letters)


def places_of(letters: str) -> set[str]:
    """The names that `letters` may be the adjective of. Most of them do not exist."""
    if letters in _PLACES:
        return set() if letters in _NOUNS else {_PLACES[letters]}
    if letters.endswith("ii"):  # A king's number.
        return set()
    return {
        letters.removesuffix(ending) + other
        for ending, others in _ENDINGS
        if letters.endswith(ending) and len(letters) - len(ending) >= _SHORTEST_STEM
        for other in others
    }
