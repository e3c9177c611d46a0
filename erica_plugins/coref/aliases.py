"""Finds the proper names among the candidates, and which of them are one thing's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from erica_plugins.coref.choices import Choice
from erica_plugins.coref.passages import Candidate, Naming
from erica_plugins.coref.traits import best_type
from erica_plugins.document import Document, Span, WordRange
from erica_plugins.text.names import Name, compatible, group_names, parse_name, stated_aliases
from erica_plugins.text.naming import name_in, plain_words
from erica_plugins.text.phrases import Kind
from erica_plugins.text.spelling import spelling

if TYPE_CHECKING:
    from scipy.cluster.hierarchy import DisjointSet

# Spelling alone joins a short name to a fuller one, unless the model scores every such link lower.
_VETO = -3.0
# A candidate with no score above this, as a mention or in a link, joins no cluster.
_USED = -2.0


def with_namings(
    document: Document, choices: Sequence[Choice], types: Sequence[str] = ()
) -> list[Choice]:
    """`types` are the labels of the choices' types."""
    words = plain_words(document)
    linked = {c.words for choice in choices for c, score in choice.antecedents[:3] if score > _USED}
    spans: dict[int, Span] = {}
    for row, (candidate, score, antecedents) in enumerate(choices):
        is_used = (
            score > _USED
            or candidate.words in linked
            or (antecedents and antecedents[0][1] > _USED)
        )
        if not is_used or candidate.phrase.is_pronoun:
            continue
        mention = document.mention_at(candidate.words)
        if not document.text_of(mention).islower() and (span := name_in(document, words, mention)):
            spans[row] = span
    named = [choices[row] for row in spans]
    names = _names([spelling(document, span) for span in spans.values()], named, types)
    pairs = stated_aliases(document, list(spans.values()), names)
    aliases = defaultdict(set)
    for first, second in pairs:
        aliases[names[first]].add((names[first], names[second]))
    best = _best_links(named, names)

    def prefer(pairs: list[tuple[int, int]]) -> list[float]:
        return [best.get(frozenset({names[a], names[b]}), -6.0) - _VETO for a, b in pairs]

    rows, result = list(spans), list(choices)
    sentences = [choice.candidate.sentence for choice in named]
    for number, group in enumerate(group_names(names, pairs, prefer, sentences)):
        own = frozenset(names[index] for index in group)
        naming = Naming(number, own, frozenset(pair for name in own for pair in aliases[name]))
        for index in group:
            result[rows[index]] = named[index].knowing(naming=naming)
    return result


def _names(spellings: list[str], choices: list[Choice], types: Sequence[str]) -> list[Name]:
    """All mentions of one spelling decide its type together."""
    alike = defaultdict(list)
    for text, choice in zip(spellings, choices, strict=True):
        alike[text].append(choice)
    names = {text: parse_name(text, best_type(own, types)) for text, own in alike.items()}
    return [names[text] for text in spellings]


def _best_links(choices: list[Choice], names: list[Name]) -> dict[frozenset[Name], float]:
    """The model's highest score for a link between each two names."""
    name_at: dict[WordRange, Name] = {
        choice.candidate.words: name for choice, name in zip(choices, names, strict=True)
    }
    best: dict[frozenset[Name], float] = {}
    for choice, name in zip(choices, names, strict=True):
        for antecedent, score in choice.antecedents:
            if other := name_at.get(antecedent.words):
                pair = frozenset({name, other})
                best[pair] = max(score, best.get(pair, score))
    return best


def same_names(links: Iterable[tuple[Candidate, bool, list[Candidate]]]) -> "DisjointSet":
    """Joins the keys of linked names if one is a form of the other. Decoders use `with_namings`.

    Each candidate comes with whether it is a mention, and its likely antecedents, best first.
    """
    from scipy.cluster.hierarchy import DisjointSet

    names = DisjointSet()
    for candidate, _, antecedents in links:
        if candidate.phrase.kind == Kind.NAME:
            names.add(key := candidate.phrase.key)
            others = (a.phrase.key for a in antecedents if a.phrase.key in names)
            forms = (k for k in others if k != key and compatible(parse_name(k), parse_name(key)))
            names.merge(key, next(forms, key))
    return names
