"""What the learned grouper sees: mentions spelt alike as one name, and features of two names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from erica_plugins.document import Document, WordRange
from erica_plugins.relations.entities.mentions import TypedMention
from erica_plugins.text.blanks import without_blanks

RECENT_NAMES = 48
NAMES_PER_SHARED_WORD = 8
SPELLING_FEATURES = 12


@dataclass
class Name:
    """Mentions with one type and, apart from case, the same words."""

    words: tuple[str, ...]
    type: str
    mentions: list[WordRange] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.word_set = frozenset(self.words)

    # Most names are never compared by these.
    @cached_property
    def letters(self) -> str:
        return "".join(filter(str.isalnum, "".join(self.words)))

    @cached_property
    def initials(self) -> str:
        return "".join(word[0] for word in self.words if len(word) > 3)

    @cached_property
    def trigrams(self) -> frozenset[str]:
        return frozenset(self.letters[i : i + 3] for i in range(len(self.letters) - 2))


def gather_names(document: Document, mentions: Iterable[TypedMention]) -> list[Name]:
    """The names in order of their first mention."""
    names: dict[tuple[tuple[str, ...], str], Name] = {}
    for words, kind in sorted(mentions):
        texts = (document.text_of(word) for word in document.words[words.start : words.end])
        key = tuple(without_blanks(text).casefold() for text in texts), kind
        if key not in names:
            names[key] = Name(*key)
        names[key].mentions.append(words)
    return list(names.values())


def earlier_candidates(names: Sequence[Name]) -> Iterator[list[int]]:
    """For each name, the most recent names, and the most recent that share a word with it."""
    with_word: defaultdict[str, list[int]] = defaultdict(list)
    for index, name in enumerate(names):
        candidates = set(range(max(0, index - RECENT_NAMES), index))
        for word in name.word_set:
            candidates.update(with_word[word][-NAMES_PER_SHARED_WORD:])
            with_word[word].append(index)
        yield sorted(candidates)


def spelling_features(name: Name, earlier: Name) -> tuple[float, ...]:
    shared = len(name.word_set & earlier.word_set)
    trigrams = len(name.trigrams & earlier.trigrams)
    return (
        name.type == earlier.type,
        name.letters == earlier.letters,
        name.word_set <= earlier.word_set,
        name.word_set >= earlier.word_set,
        name.words[0] == earlier.words[0],
        name.words[-1] == earlier.words[-1],
        name.letters == earlier.initials or earlier.letters == name.initials,
        name.letters[:1] == earlier.letters[:1],
        shared / len(name.word_set | earlier.word_set),
        trigrams / max(1, min(len(name.trigrams), len(earlier.trigrams))),
        len(name.words) == 1,
        # "Kelvar Mills (KM)", "Ilsa Voss, born Ilsa Quill"
        name.mentions[0].start - earlier.mentions[0].end <= 3,
    )
