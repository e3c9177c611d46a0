"""Paragraphs of Wikinews, with names that are model-labelled."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from recipes.relations.conventions import Conventions
from recipes.relations.records import SEED, Json, names_only, read_lines
from recipes.relations.tagger import Tag
from recipes.relations.typed_text import Span

_DOCUMENTS = 1150
_LONGEST_PARAGRAPH = 1000
_LEAST_PIECE = 200
_SURE = 0.7
_NATIONALITY = re.compile(r"((North|South|East|West)\w* )?[A-Z][a-z]+(an|ese|ish|i)s?")

Names = list[tuple[Span, str]]


def _shuffled(path: Path) -> list[Json]:
    articles = list(read_lines(path))
    random.Random(SEED).shuffle(articles)
    return articles


def unread_openings(path: Path) -> list[str]:
    """The first two paragraphs of each article that `read_articles` leaves out."""
    return [
        "\n\n".join(
            article["text"][part["start_index"] : part["end_index"]]
            for part in article["layout"]["paragraphs"][:2]
        )
        for article in _shuffled(path)[_DOCUMENTS:]
    ]


def read_articles(path: Path) -> dict[str, list[str]]:
    """A sample of the articles, each as its headline and paragraphs."""
    return {
        article["id"]: [
            article["text"][part["start_index"] : part["end_index"]]
            for part in (article["layout"]["title"], *article["layout"]["paragraphs"])
            if part["end_index"] - part["start_index"] <= _LONGEST_PARAGRAPH
        ]
        for article in _shuffled(path)[:_DOCUMENTS]
    }


def news_records(
    articles: Mapping[str, Sequence[str]],
    tags: Mapping[str, Sequence[Tag]],
    conventions: Conventions,
) -> Iterator[Json]:
    """Short paragraphs are joined. Those with a tag that is unsure are left out."""
    for key, paragraphs in articles.items():
        text, names = "", Names()
        for number, paragraph in enumerate(paragraphs, 1):
            found = sure_names(paragraph, [Tag(*tag) for tag in tags[paragraph]], conventions)
            if found is not None:
                text += "\n\n" if text else ""
                names += [
                    ((start + len(text), end + len(text)), kind) for (start, end), kind in found
                ]
                text += paragraph
            if len(text) >= _LEAST_PIECE or number == len(paragraphs):
                if names:
                    # The tagger's MISC is narrower than DocRED's, so that type is not complete.
                    yield names_only(f"{key}:{number}", text, names, ["PER", "ORG", "LOC"])
                text, names = "", []


def sure_names(text: str, tags: Sequence[Tag], conventions: Conventions) -> Names | None:
    if any(tag.probability < _SURE for tag in tags):
        return None
    names: Names = []
    previous = "O"
    for tag in tags:
        edge, _, kind = tag.label.partition("-")
        if edge == "I" and previous != kind:
            return None
        if edge == "I":
            names[-1] = ((names[-1][0][0], tag.end), kind)
        elif edge == "B":
            names.append(((tag.start, tag.end), kind))
        previous = kind
    names = [(_with_full_stop(text, span), kind) for span, kind in names]
    if any(_is_cut(text, span) for span, _ in names):
        return None
    return [(span, _docred_type(text[slice(*span)], kind, conventions)) for span, kind in names]


def _with_full_stop(text: str, span: Span) -> Span:
    """The tagger often leaves out the last stop of "U.S."."""
    start, end = span
    return start, end + bool(
        re.search(r"\.[A-Z]\.$", text[start : end + 1]) and text[end - 1] != "."
    )


def _is_cut(text: str, span: Span) -> bool:
    """Whether a name is a lone letter, part of a word, or a compound such as "Oslo-based"."""
    name = text[slice(*span)]
    is_compound = re.search(r"-[a-z]+$|^[a-z]+-[A-Z][a-z]+$", name) and " " not in name
    before = text[max(0, span[0] - 2) : span[0] + 1]
    follows_name = re.fullmatch(r"\w[.&'’]\w", before) or re.match(r"[.&]\w", text[span[1] :])
    edges = name[0].isalnum() and (name[-1].isalnum() or name[-1] in ".!")
    return bool(len(name) < 2 or is_compound or follows_name or not edges)


def _docred_type(name: str, kind: str, conventions: Conventions) -> str:
    if kind != "MISC":
        return kind
    usual = conventions.type_of_name(name) or conventions.type_of_name(name.removesuffix("s"))
    if usual in ("LOC", "ORG", "MISC"):
        return usual
    return "LOC" if _NATIONALITY.fullmatch(name) else kind
