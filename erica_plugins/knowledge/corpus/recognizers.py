"""What finds the entities of a corpus: a spaCy pipeline, or a trained relation model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Protocol

from erica_plugins.document import Document, Entity, WordRange
from erica_plugins.errors import InputError
from erica_plugins.text.pipelines import load_pipeline

# spaCy's English labels as DocRED's types. Other pipelines' labels stay as they are.
_TYPES = {
    "PERSON": "PER",
    "DATE": "TIME",
    **dict.fromkeys(["GPE", "FAC"], "LOC"),
    **dict.fromkeys(["NORP", "EVENT", "LANGUAGE", "LAW", "PRODUCT", "WORK_OF_ART"], "MISC"),
}
_AMOUNTS = {"CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY", "TIME"}
_UNUSED_COMPONENTS = [
    "tagger",
    "morphologizer",
    "parser",
    "senter",
    "attribute_ruler",
    "lemmatizer",
]
_BATCH_SIZE = 32


class Recognizer(Protocol):
    def __call__(self, documents: Sequence[Document]) -> list[tuple[Entity, ...]]: ...


class SpacyRecognizer:
    """Runs on the documents' own words. Each mention comes as an entity of its own."""

    def __init__(self, pipeline: str) -> None:
        self._pipeline = load_pipeline(pipeline, _UNUSED_COMPONENTS)
        # In spaCy's small pipelines only the excluded components listen to the shared tok2vec.
        for name, component in self._pipeline.pipeline:
            if name == "tok2vec" and not component.listening_components:
                self._pipeline.disable_pipe(name)

    def __call__(self, documents: Sequence[Document]) -> list[tuple[Entity, ...]]:
        with self._pipeline.memory_zone():
            found = self._pipeline.pipe(map(self._doc, documents), batch_size=_BATCH_SIZE)
            return [tuple(_entities(*pair)) for pair in zip(documents, found, strict=True)]

    def _doc(self, document: Document) -> Any:
        from spacy.tokens import Doc

        firsts = {sentence.start for sentence in document.sentences}
        return Doc(
            self._pipeline.vocab,
            # DocRED has empty tokens, which spaCy refuses.
            words=[word or " " for word in document.word_texts()],
            spaces=[document.text[end : end + 1].isspace() for _, end in document.words],
            sent_starts=[start in firsts for start, _ in document.words],
        )


def _entities(document: Document, doc: Any) -> Iterator[Entity]:
    for span in doc.ents:
        is_vague_date = span.label_ == "DATE" and not any(map(str.isdigit, span.text))
        words = [token for token in span if not token.is_space]
        if words and words[0].text == "the":
            words.pop(0)
        if words and words[-1].text in ("'s", "’s"):
            words.pop()
        if words and span.label_ not in _AMOUNTS and not is_vague_date:
            mention = document.mention_at(WordRange(words[0].i, words[-1].i + 1))
            yield Entity(
                document.text_of(mention), (mention,), _TYPES.get(span.label_, span.label_)
            )


class ModelRecognizer:
    """The entities of a relation model, each with all the mentions that the model groups."""

    def __init__(self, archive: str) -> None:
        from allennlp.models import load_archive

        self._model: Any = load_archive(archive).model.eval()
        if not hasattr(self._model, "annotate"):
            raise InputError(f"{archive}: this model does not find the entities of documents")

    def __call__(self, documents: Sequence[Document]) -> list[tuple[Entity, ...]]:
        return [
            self._model.annotate([replace(document, entities=None)])[0].entities or ()
            for document in documents
        ]
