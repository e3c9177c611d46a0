"""Coreference records in JSON: our own, AllenNLP's, and the jsonlines of Lee et al."""

from dataclasses import replace
from itertools import chain
from typing import Annotated, Any

from pydantic import Field

from erica_plugins.document import Document, Labelled, Span, WordRange
from erica_plugins.errors import InputError, located
from erica_plugins.formats.checks import check_span
from erica_plugins.formats.clusters import with_clusters
from erica_plugins.formats.document_json import from_json
from erica_plugins.formats.labelled_json import LabelledRecord
from erica_plugins.formats.records import Record
from erica_plugins.text.segmentation import check_text, from_tokens, split_sentences

_NO_SPEAKER = ("", "-", "_")


class _Settings(Record):
    scheme: str | None = None
    genre: str | None = None
    doc_key: object = None
    id: object = None
    title: str | None = None
    # Named so that another letter case is refused. Their types depend on each other.
    text: object = None
    document: object = None
    sentences: object = None
    speakers: object = None
    clusters: object = None
    labelled: LabelledRecord | None = None


class _Text(Record):
    document: str


class _Words(Record):
    document: list[str]


class _Sentences(Record):
    sentences: list[list[str]]


class _Clusters(Record):
    clusters: list[list[Annotated[list[int], Field(min_length=2, max_length=2)]]]


class _Turn(Record):
    start: int
    end: int
    name: str


class _Turns(Record):
    speakers: list[_Turn]


class _SentenceSpeakers(Record):
    speakers: list[Any]


def from_coref_json(record: Any) -> Document:
    settings = _Settings.parse(record)
    has_tokens = False
    if _has_token_lists(record):
        sentences = _Sentences.parse(record).sentences
        with located("sentences"):
            document, has_tokens = from_tokens(sentences), True
    elif "text" in record or "document" not in record:
        document = from_json(record)
    elif isinstance(settings.document, list):
        words = _Words.parse(record).document
        with located("document"):
            document, has_tokens = from_tokens(split_sentences(words)), True
    else:
        text = _Text.parse(record).document
        with located("document"):
            check_text(text)
        document = from_json({"text": text, "page_starts": record.get("page_starts")})
    if settings.clusters is not None and document.entities is None:
        if not has_tokens:
            raise InputError("clusters: count words, so the record must give `sentences` of words")
        document = with_clusters(document, _word_ranges(record, len(document.words)))
    return replace(
        document,
        id=settings.doc_key if settings.id is None else settings.id,
        title=settings.title,
        speakers=None if settings.speakers is None else _speakers(record, document),
        labelled=_labelled(settings, document),
        genre=_label(settings.genre),
        scheme=_label(settings.scheme),
    )


def has_own_words(record: dict[str, Any]) -> bool:
    given = record.get("words"), record.get("document")
    return _has_token_lists(record) or any(isinstance(words, list) for words in given)


def _has_token_lists(record: dict[str, Any]) -> bool:
    sentences = record.get("sentences")
    if "text" in record or "document" in record:
        return isinstance(sentences, list) and any(isinstance(s, list) for s in sentences)
    return "sentences" in record


def _labelled(settings: _Settings, document: Document) -> Labelled | None:
    given = settings.labelled
    return given.checked(len(document.entities or ())) if given else None


def _label(value: str | None) -> str | None:
    return None if value is None else value.strip().lower()


def _word_ranges(record: object, length: int) -> list[list[WordRange]]:
    clusters = _Clusters.parse(record).clusters
    for index, cluster in enumerate(clusters):
        for place, (first, last) in enumerate(cluster):
            if not 0 <= first <= last < length:
                raise InputError(
                    f"clusters[{index}][{place}]: the span [{first}, {last}] is reversed or "
                    f"outside the document's {length} words; its end is included"
                )
    return [[WordRange(first, last + 1) for first, last in cluster] for cluster in clusters]


def _speakers(record: object, document: Document) -> tuple[str | None, ...]:
    given = _SentenceSpeakers.parse(record).speakers
    if not given or isinstance(given[0], dict):
        names = _speakers_of_turns(_Turns.parse(record).speakers, document)
    else:
        names = _speakers_of_sentences(given, document)
    return tuple(None if name.strip() in _NO_SPEAKER else name.strip() for name in names)


def _speakers_of_turns(turns: list[_Turn], document: Document) -> list[str]:
    names = [""] * len(document.words)
    previous_end = 0
    for index, turn in enumerate(turns):
        whole = f"the text, which has {len(document.text)} characters"
        check_span(f"speakers[{index}]", turn.start, turn.end, len(document.text), whole)
        if turn.start < previous_end:
            raise InputError(f"speakers[{index}]: starts before the turn before it ends")
        previous_end = turn.end
        start, end = document.word_range(Span(turn.start, turn.end))
        names[start:end] = [turn.name] * (end - start)
    return names


def _speakers_of_sentences(given: list[Any], document: Document) -> list[str]:
    if len(given) != len(document.sentences):
        raise InputError(
            f"speakers: has {len(given)} entries for {len(document.sentences)} sentences"
        )
    lengths = [0] * len(given)
    for word in document.words:
        lengths[document.sentence_index(word)] += 1
    rows = [
        [row] * n if isinstance(row, str) else row for row, n in zip(given, lengths, strict=True)
    ]
    for index, (row, length) in enumerate(zip(rows, lengths, strict=True)):
        if not (isinstance(row, list) and [type(name) for name in row] == [str] * length):
            raise InputError(
                f"speakers[{index}]: expected a name, or one for each of {length} words"
            )
    return list(chain.from_iterable(rows))
