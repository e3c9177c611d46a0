"""Turns a data set's tokens back into text as a person would type it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

Span = tuple[int, int]

_JOINS_LEFT = re.compile(r"(?i)[.,;:!?%)\]}”’…]+|n['’]t|['’](s|re|ve|ll|d|m)")
_JOINS_RIGHT = re.compile(r"[(\[{“‘#]|[A-Z]{0,2}[$£€¥₹]")
_INSIDE_WORDS = ("-", "/")
_TREEBANK = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")"}


@dataclass(frozen=True)
class TypedText:
    """`tokens` and `sentences` hold offsets. A blank token has an empty span."""

    text: str
    tokens: list[Span]
    sentences: list[Span]
    first_tokens: list[int]

    def span(self, start: int, end: int, sentence: int = 0) -> Span:
        """The text of a sentence's tokens from `start` up to `end`, without blank edges."""
        first = self.first_tokens[sentence]
        tokens = self.tokens[first + start : first + end]
        visible = [token for token in tokens if token[0] < token[1]] or tokens
        return visible[0][0], visible[-1][1]


def typed(sentences: Sequence[Sequence[str]]) -> TypedText:
    words = _plain([token.strip() for sentence in sentences for token in sentence])
    gaps = iter(_gaps([word for word in words if word]))
    text, tokens = "", []
    for word in words:
        text += next(gaps) if word else ""
        tokens.append((len(text), len(text) + len(word)))
        text += word
    firsts = [0, *accumulate(map(len, sentences))]
    result = TypedText(text, tokens, [], firsts)
    result.sentences.extend(result.span(0, len(s), index) for index, s in enumerate(sentences))
    return result


def _plain(words: list[str]) -> list[str]:
    """Treebank quotes, even those split in two tokens, become typed ones."""
    for index in range(len(words) - 1):
        if words[index] == words[index + 1] and words[index] in ("`", "'"):
            words[index : index + 2] = ['"', ""]
    return [_TREEBANK.get(word, word) for word in words]


def _gaps(words: Sequence[str]) -> list[str]:
    """What stands before each word: a space or nothing."""
    gaps, joined = [], True
    is_open = {'"': False, "'": False}
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        left, right = bool(_JOINS_LEFT.fullmatch(word)), bool(_JOINS_RIGHT.fullmatch(word))
        if word in is_open:
            is_possessive = word == "'" and before.endswith("s")
            can_open = after and not _JOINS_LEFT.fullmatch(after) and not is_possessive
            right = is_open[word] = bool(can_open) and not is_open[word]
            left = not right
        elif word in _INSIDE_WORDS:
            left = right = before[-1:].isalnum() and after[:1].isalnum()
        elif word.startswith("'") and len(before) == 1 and before.isupper():
            left = True  # O 'Brien
        gaps.append("" if joined or left else " ")
        joined = right
    return gaps
