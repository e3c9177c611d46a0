"""Expands the patterns of the `.txt` files beside this one.

A rule is a `name:` line, and then one indented line for each of its wordings.

    <rule A B>    a wording of that rule, with A for its X and B for its Y
    {this|that}   one of the two
    [A words]     a mention of A; [_ words] and [_LOC words] are things mentioned once
    $A, $A.he     a name or pronoun of A, as a mention; see `cast.py`
    $A/son/girl   the first word if A is a man, and else the second
    @job          the next of a list of `cast.py`
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from random import Random

from erica_plugins.document import Document, Span
from erica_plugins.text.phrases import PRONOUNS
from erica_plugins.text.segmentation import from_text
from recipes.coref.edits import Cluster, labelled
from recipes.coref.written.cast import ABBREVIATION_DOT, Cast

_CHOICE = re.compile(r"\{([^{}]*)\}")
_CALL = re.compile(r"<(\w+)((?: [A-Z])*)>")
_PARAMETER = re.compile(r"(?:(?<=[$\[])|(?<= )(?=[XY](?: [A-Z])?>))([XY])\b")
_SENTENCE_START = re.compile(r"""(^|[.?!]"? |\n(?:- )?|: |, "(?=\S))((?:"|\[\w+ )*)([a-z])""")
_MARK = re.compile(r"\[(\w+) |(\])|([^\[\]]+)")


def written(number: int, places: list[str], random: Random) -> Iterator[Document]:
    rules = _rules()
    while number:
        cast = Cast(places, random)
        marked = cast.fill(_expand("<story>", rules, random))
        if document := _document(marked, cast, random):
            number -= 1
            yield document


def _rules() -> dict[str, list[str]]:
    rules: dict[str, list[str]] = {}
    for path in sorted(Path(__file__).parent.glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            if line.startswith(" "):
                rules[next(reversed(rules))].append(line.strip().replace("\\n", "\n"))
            elif line.endswith(":"):
                rules[line[:-1]] = []
    return rules


def _expand(pattern: str, rules: Mapping[str, list[str]], random: Random) -> str:
    def call(match: re.Match[str]) -> str:
        given = dict(zip("XY", match[2].split(), strict=False))
        wording = _PARAMETER.sub(lambda p: given[p[1]], random.choice(rules[match[1]]))
        return _expand(wording, rules, random)

    while _CHOICE.search(pattern):
        pattern = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), pattern)
    return _CALL.sub(call, pattern)


def _document(marked: str, cast: Cast, random: Random) -> Document | None:
    """`None` if two things happen to have the same words, which would be a wrong label."""
    marked = re.sub(r"\ba (?=[aeio])", "an ", marked)
    marked = _SENTENCE_START.sub(lambda match: match[1] + match[2] + match[3].upper(), marked)
    marked = re.sub(rf"{ABBREVIATION_DOT}(?=\]*\.)", "", marked).replace(ABBREVIATION_DOT, ".")
    if random.random() < 0.2:
        marked = re.sub(r'"([^"]*)"', r"“\1”", marked).replace("'", "’")
    text, opened, once = "", [], count()
    spans: defaultdict[tuple[str, int], list[Span]] = defaultdict(list)
    for key, closes, words in _MARK.findall(marked):
        text += words
        if key:
            opened.append(((key, next(once) if key[0] == "_" else 0), len(text)))
        elif closes:
            thing, start = opened.pop()
            spans[thing].append(Span(start, len(text)))
    wordings = [{text[slice(*span)].lower() for span in own} for own in spans.values()]
    every = [wording for own in wordings for wording in own if wording not in PRONOUNS]
    if len(every) > len(set(every)):
        return None
    document = from_text(text, [edge for own in spans.values() for span in own for edge in span])
    clusters = (
        Cluster(cast.type_of(key), [document.word_range(span) for span in own])
        for (key, _), own in spans.items()
    )
    return labelled(document, clusters)
