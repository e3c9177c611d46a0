"""Distant supervision: from articles to documents that the knowledge base has labelled."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from erica_plugins.document import Document, Entity
from erica_plugins.errors import located
from erica_plugins.knowledge.corpus.articles import Article
from erica_plugins.knowledge.corpus.exclusion import Exclusion
from erica_plugins.knowledge.corpus.linking import Linker
from erica_plugins.knowledge.corpus.mentions import Referent, merged, referents_of
from erica_plugins.knowledge.corpus.passages import Passage, passages_of
from erica_plugins.knowledge.corpus.recognizers import ModelRecognizer, Recognizer, SpacyRecognizer
from erica_plugins.knowledge.corpus.settings import CorpusSettings
from erica_plugins.knowledge.corpus.tally import Tally
from erica_plugins.knowledge.corpus.wikipedia.redirects import follow_redirects
from erica_plugins.knowledge.corpus.wikipedia.wikitext import is_broken
from erica_plugins.knowledge.kb.base import KnowledgeBase


class _Draft(NamedTuple):
    document: Document
    """It has entities only if it keeps those that it came with."""
    referents: list[Referent]


class Supervisor(NamedTuple):
    """Plain data, so that it can be sent to another process."""

    knowledge_base: Path
    redirects: Path
    exclusion: Exclusion
    settings: CorpusSettings

    def label(self, articles: Iterable[Article], tally: Tally) -> Iterator[Document]:
        """The documents that pass the filters. An article's result depends on no other article."""
        drafts = []
        for article in articles:
            tally.totals["articles"] += 1
            drafts += self._drafts(article, tally)
        referents = [referent for draft in drafts for referent in draft.referents]
        pages = follow_redirects(self.redirects, {r.page for r in referents if r.page})
        tally.redirect_loops.update(title for title, end in pages.items() if end is None)
        with KnowledgeBase(self.knowledge_base) as base:
            linker = Linker(base, referents, pages)
        for draft in drafts:
            document = self._labelled(draft, linker, tally)
            if len(document.entities or ()) < self.settings.min_entities:
                tally.dropped["too_few_entities"] += 1
            elif len(document.relations or ()) < self.settings.min_triples:
                tally.dropped["too_few_triples"] += 1
            else:
                tally.keep(document)
                yield document

    def _drafts(self, article: Article, tally: Tally) -> list[_Draft]:
        passages = self._passages(article, tally)
        if not passages:
            return []
        first = passages[0].document
        if first.entities is not None and not self.settings.replace_entities:
            return [_Draft(first, [Referent(entity) for entity in first.entities])]
        documents = [replace(passage.document, entities=None) for passage in passages]
        recognize = _recognizer(self.settings.spacy_pipeline, self.settings.entity_model)
        return list(map(_Draft, documents, referents_of(passages, recognize(documents))))

    def _passages(self, article: Article, tally: Tally) -> list[Passage]:
        """Those worth the cost of recognising entities."""
        if article.form == "wikitext" and is_broken(article.content):
            tally.dropped["broken_markup"] += 1
            return []
        with located(article.place):
            passages = passages_of(article, self.settings.min_words - 1, self.settings.max_words)
        texts = [passage.document.text for passage in passages]
        if self.exclusion.has_title(article.title) or self.exclusion.has_text("".join(texts)):
            tally.dropped["evaluation_document"] += len(passages)
            return []
        kept = []
        for passage in passages:
            words = len(passage.document.words)
            if words < self.settings.min_words:
                tally.dropped["too_few_words"] += 1
            elif words > self.settings.max_words and article.form != "record":
                tally.dropped["sentence_too_long"] += 1
            else:
                kept.append(passage)
        return kept

    def _labelled(self, draft: _Draft, linker: Linker, tally: Tally) -> Document:
        entities = linker.link(draft.referents, draft.document)
        if draft.document.entities is None:
            entities = _one_for_each_id(
                entity
                for entity, referent in zip(entities, draft.referents, strict=True)
                # A link on a common noun is an entity only if the knowledge base has it.
                if entity.id or not (referent.page and entity.name.islower())
            )
        relations = []
        for relation in linker.relations(entities):
            if self.exclusion.has_pair(entities[relation.head], entities[relation.tail]):
                tally.totals["excluded_triples"] += 1
            else:
                relations.append(relation)
        return replace(draft.document, entities=tuple(entities), relations=tuple(relations))


def _one_for_each_id(entities: Iterable[Entity]) -> list[Entity]:
    groups: dict[str | int, list[Entity]] = defaultdict(list)
    for index, entity in enumerate(entities):
        groups[entity.id or index].append(entity)
    return sorted(map(merged, groups.values()), key=lambda entity: entity.mentions)


@cache
def _recognizer(spacy_pipeline: str, entity_model: str | None) -> Recognizer:
    """Loaded once in a process, and only if some document needs it."""
    return ModelRecognizer(entity_model) if entity_model else SpacyRecognizer(spacy_pipeline)
