"""What the words of an English mention show, with no tagger: its kind, head and gender."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from erica_plugins.text.blanks import without_blanks


class Kind(IntEnum):
    """Trained models index their weights by these numbers."""

    I = 0  # noqa: E741
    WE = 1
    YOU = 2
    HE = 3
    SHE = 4
    IT = 5
    THEY = 6
    THIS = 7
    NAME = 8
    DEFINITE = 9
    INDEFINITE = 10
    POSSESSED = 11
    OTHER = 12


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PRONOUNS = {
    word: kind
    for kind, words in {
        Kind.I: "i me my mine myself",
        Kind.WE: "we us our ours ourselves",
        Kind.YOU: "you your yours yourself yourselves thou thee thy thine ye",
        Kind.HE: "he him his himself",
        Kind.SHE: "she her hers herself",
        Kind.IT: "it its itself",
        Kind.THEY: "they them their theirs themselves",
        Kind.THIS: "this that these those here there who whom whose which",
    }.items()
    for word in words.split()
}
DETERMINERS = {
    word: kind
    for kind, words in {
        Kind.DEFINITE: "the this that these those",
        Kind.INDEFINITE: "a an some any another every each no",
        Kind.POSSESSED: "my our your thy his her its their",
    }.items()
    for word in words.split()
}
PREPOSITIONS = word_set(
    "of in on at to for from with by about as into over under between near without through "
    "after before during against among like upon"
)
POSSESSIVE_MARKS = word_set("'s '")
_ENDS_THE_HEAD = PREPOSITIONS | word_set(", ( ; : -- — who whom whose which that where")
_INSIDE_NAMES = word_set("of the de da di la le du van von der al - . & 's")
_NOT_CONTENT = PREPOSITIONS | DETERMINERS.keys() | word_set("and or 's")
_GENDERS = {
    **dict.fromkeys(
        word_set("mr sir lord king prince man boy father son brother husband"), Kind.HE
    ),
    **dict.fromkeys(
        word_set("mrs ms miss lady queen princess woman girl mother daughter sister wife"), Kind.SHE
    ),
}
_TREEBANK = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": '"', "''": '"', "`": "'", "/.": ".", "/?": "?"},
}
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


@lru_cache(maxsize=1 << 15)
def plain(word: str) -> str:
    """One spelling for brackets and quotes, whichever corpus or keyboard they come from."""
    return _TREEBANK.get(word) or normalize("NFC", without_blanks(word)).translate(_STRAIGHT_QUOTES)


class Phrase(NamedTuple):
    kind: Kind
    key: str
    """The words in lower case, with no leading "the" and no possessive ending."""
    head: int
    """The index of the word that the others describe."""
    head_word: str
    content: frozenset[str]
    initials: str
    gender: Kind | None

    @property
    def is_pronoun(self) -> bool:
        return self.kind < Kind.NAME


def describe(words: Sequence[str]) -> Phrase:
    """`words` are `plain`."""
    return _describe(tuple(words))


@lru_cache(maxsize=1 << 12)
def _describe(words: tuple[str, ...]) -> Phrase:
    if len(words) > 1 and words[-1].lower() in POSSESSIVE_MARKS:
        words = words[:-1]
    lower = [word.lower().rstrip(".") or word for word in words]
    if len(words) == 1 and lower[0] in PRONOUNS and words[0].replace(".", "") not in ("US", "WHO"):
        kind = PRONOUNS[lower[0]]
        gender = kind if kind in (Kind.HE, Kind.SHE) else None
        return Phrase(kind, lower[0], 0, lower[0], frozenset(), "", gender)
    head = next((i for i in range(1, len(words)) if lower[i] in _ENDS_THE_HEAD), len(words)) - 1
    first = int(len(words) > 1 and lower[0] == "the")
    kind = Kind.NAME if _is_name(words[first:]) else DETERMINERS.get(lower[0], Kind.OTHER)
    return Phrase(
        kind,
        " ".join(lower[first:]),
        head,
        lower[head],
        frozenset(word for word in lower if word not in _NOT_CONTENT and word[:1].isalnum()),
        "".join(word[0] for word in words[first:] if word[:1].isupper()).lower(),
        _GENDERS.get(lower[head]) or (_GENDERS.get(lower[0]) if kind == Kind.NAME else None),
    )


def _is_name(words: Sequence[str]) -> bool:
    return (
        words[0][:1].isupper()
        and (len(words) == 1 or words[0].lower() not in DETERMINERS)
        and (words[-1][:1].isupper() or words[-1].isdigit() or words[-1] == ".")
        and all(word[:1].isupper() or word.isdigit() or word in _INSIDE_NAMES for word in words)
    )
