"""spaCy's parse of a document's own words, by which rules adapt other schemes to ours."""

from collections.abc import Iterable, Iterator
from typing import Any

from erica_plugins.document import Document


def parsed(documents: Iterable[Document], entities: bool = False) -> Iterator[tuple[Document, Any]]:
    import spacy
    from spacy.tokens import Doc

    pipeline = spacy.load("en_core_web_sm", exclude=["lemmatizer", "parser" if entities else "ner"])

    def tokens(document: Document) -> Doc:
        starts = {document.word_range(sentence).start for sentence in document.sentences}
        flags = [index in starts for index in range(len(document.words))]
        return Doc(pipeline.vocab, document.word_texts(), sent_starts=flags)

    pairs = ((tokens(document), document) for document in documents)
    return ((ours, theirs) for theirs, ours in pipeline.pipe(pairs, as_tuples=True, batch_size=16))


def is_predicate(head: Any) -> bool:
    """OntoNotes does not link "a judge" in "is a judge", "as a judge" or "Ada, a judge"."""
    return head.dep_ in ("attr", "oprd", "acomp", "appos") or head.head.lower_ == "as"
