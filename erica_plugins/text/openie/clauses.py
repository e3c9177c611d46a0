"""Rules from a dependency parse, in spaCy's English labels, to subject, relation and object."""

from collections.abc import Iterator
from typing import Any

Token = Any
Slot = list[Token | str]
"""Tokens of the sentence, and words that it only implies."""
Fact = tuple[Slot, Slot, Slot]

_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
_COMPLEMENTS = ("dobj", "attr", "acomp", "oprd")
_PREPOSITIONS = ("prep", "agent", "dative")
_NOT_A_CLAUSE = ("aux", "auxpass", "amod", "compound", "xcomp", "prep", "nmod")
_APART_FROM_THE_NOUN = ("conj", "cc", "preconj", "appos", "relcl", "acl", "advcl", "parataxis")
_RELATIVE_PRONOUNS = ("who", "whom", "which", "that")
_NOUNS = ("NOUN", "PROPN", "PRON")
_DEEPEST = 3


def facts(sentence: Any) -> Iterator[Fact]:
    for token in sentence:
        if token.pos_ in ("VERB", "AUX") and token.dep_ not in _NOT_A_CLAUSE:
            if token.dep_ != "conj" or token.head.dep_ != "xcomp" or _children(token, *_SUBJECTS):
                for subject in _subjects(token):
                    for relation, object_ in _predicates(token, []):
                        yield _noun_phrase(subject, whole=True), relation, object_
        elif token.dep_ == "appos" and _is_description(token):
            name, description = token.head, token
            if name.pos_ != "PROPN":
                name, description = description, name
            yield _noun_phrase(name), ["is"], _noun_phrase(description, whole=True)
        elif token.dep_ == "poss" and token.pos_ in ("PROPN", "NOUN"):
            owner = [t for t in _noun_phrase(token) if t.dep_ != "case" or t.head != token]
            yield owner, ["has"], [t for t in _noun_phrase(token.head) if t.i > token.right_edge.i]


def _children(token: Token, *labels: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in labels]


def _with_conjuncts(tokens: list[Token]) -> list[Token]:
    found = list(tokens)
    for token in found:
        found += _children(token, "conj")
    return found


def _is_description(apposition: Token) -> bool:
    """One side is a name and the other a noun. "Oslo, Norway" and lists are neither."""
    return {apposition.pos_, apposition.head.pos_} == {"PROPN", "NOUN"}


def _referent(token: Token) -> Token:
    """The noun that a relative pronoun stands for."""
    if token.lower_ in _RELATIVE_PRONOUNS:
        clause = next((t for t in token.ancestors if t.dep_ == "relcl"), None)
        return token if clause is None else clause.head
    return token


def _subjects(verb: Token) -> list[Token]:
    """A verb with no subject of its own shares that of its clause, or describes a noun."""
    for token in (verb, *verb.ancestors):
        if own := _children(token, *_SUBJECTS):
            return _with_conjuncts([_referent(subject) for subject in own])
        if token.dep_ in ("acl", "relcl") and token.tag_ != "VB":
            return [token.head]
        if token.dep_ not in ("conj", "advcl") or (token.dep_ == "advcl" and token.tag_ == "VB"):
            break
    return []


def _verb_phrase(verb: Token) -> list[Token]:
    helpers = _children(verb, "aux", "auxpass", "neg")
    # "was built and sold", "did not build or sell"
    first = verb
    while not helpers and first.dep_ == "conj" and first.tag_ == first.head.tag_:
        first = first.head
        if verb.tag_ in ("VB", "VBN", "VBG") and not _children(verb, *_SUBJECTS):
            helpers = _children(first, "aux", "auxpass", "neg")
    adverbs = [
        token
        for adverb in _children(verb, "advmod")
        if adverb.lower_ in ("longer", "hardly", "rarely", "seldom", "almost", "nearly")
        for token in adverb.subtree
    ]
    return sorted([*helpers, *adverbs, verb, *_children(verb, "prt")])


def _predicates(verb: Token, before: list[Token], depth: int = 0) -> Iterator[tuple[Slot, Slot]]:
    """Each relation and object that a verb gives its subject."""
    phrase = [*before, *_verb_phrase(verb)]
    own = _children(verb, *_COMPLEMENTS)
    if verb.dep_ == "relcl" and not own and _children(verb, *_SUBJECTS):
        is_object = verb.head not in _subjects(verb) and not any(verb.rights)
        own = [verb.head] if is_object and not _children(verb, "advmod") else []
    complements = _with_conjuncts([_referent(token) for token in own])
    for complement in complements:
        yield from _objects(phrase, complement, depth)
    if own:
        phrase = [*phrase, *_noun_phrase(complements[0], with_of=True)]
    for preposition in _with_conjuncts(_children(verb, *_PREPOSITIONS)):
        yield from _through(phrase, preposition, depth)
    for adverb in _children(verb, "advmod"):  # "went back to"
        for preposition in _children(adverb, "prep"):
            yield from _through([*phrase, adverb], preposition, depth)
    for inner in _with_conjuncts(_children(verb, "xcomp")) if depth < _DEEPEST else ():
        if not _children(inner, *_SUBJECTS):
            yield from _predicates(inner, phrase, depth + 1)
    if not own:
        for clause in _children(verb, "ccomp"):
            if clause.i > verb.i:
                yield phrase, _trimmed(list(clause.subtree))


def _through(phrase: list[Token], preposition: Token, depth: int) -> Iterator[tuple[Slot, Slot]]:
    relation = [*phrase, *_children(preposition, "neg"), preposition]
    if preposition.dep_ == "dative" and preposition.pos_ in _NOUNS:
        yield [*phrase, "to"], _noun_phrase(preposition)
    for noun in _with_conjuncts([_referent(t) for t in _children(preposition, "pobj")]):
        yield from _objects(relation, noun, depth)
    for inner in _children(preposition, "prep", "pcomp") if depth < _DEEPEST else ():
        if inner.pos_ == "ADP":  # "out of", "because of"
            yield from _through(relation, inner, depth + 1)
        elif inner.pos_ == "VERB":
            yield from _predicates(inner, relation, depth + 1)


def _objects(relation: list[Token], noun: Token, depth: int) -> Iterator[tuple[Slot, Slot]]:
    """The noun, and then what hangs from it: "is mayor" gives "is mayor of" too."""
    if noun.pos_ == "ADJ" and depth < _DEEPEST and (verbs := _children(noun, "xcomp")):
        for verb in _with_conjuncts(verbs):  # "is able to"
            yield from _predicates(verb, [*relation, noun], depth + 1)
        return
    core = _noun_phrase(noun)
    prepositions = _children(noun, "prep")
    if not (prepositions and noun.pos_ == "ADJ"):
        yield relation, _noun_phrase(noun, with_of=True)
    for preposition in prepositions if depth < _DEEPEST else ():
        if preposition.lower_ != "of" or noun.pos_ == "ADJ" or _names_something(preposition):
            lead = core if preposition.lower_ == "of" else _noun_phrase(noun, with_of=True)
            yield from _through([*relation, *lead], preposition, depth + 1)


def _names_something(preposition: Token) -> bool:
    """True of "mayor of Oslo", and not of "Bank of Orvale", which is one name."""
    is_named = any(noun.pos_ == "PROPN" for noun in _children(preposition, "pobj"))
    return is_named and preposition.head.pos_ != "PROPN"


def _noun_phrase(noun: Token, with_of: bool = False, whole: bool = False) -> list[Token]:
    """The noun with its modifiers; `with_of` adds "of" phrases, and `whole` all prepositions."""
    tokens, heads = [], [noun]
    for head in heads:
        tokens.append(head)
        for child in head.children:
            if child.i < head.i and child.dep_ != "preconj":
                tokens += child.subtree
            elif child.dep_ == "prep":
                if whole or (with_of and child.lower_ == "of"):
                    heads.append(child)
            elif (child.dep_ in ("conj", "cc") and head != noun) or child.dep_ not in (
                *_APART_FROM_THE_NOUN,
                "punct",
            ):
                heads.append(child)
    kept = {token.i for token in tokens}
    # Punctuation between two kept words, as in "May 3, 1901".
    joining = [noun.doc[i + 1] for i in kept if i + 2 in kept and i + 1 not in kept]
    return _trimmed(sorted(tokens + [token for token in joining if token.is_punct]))


def _trimmed(tokens: list[Token]) -> list[Token]:
    inside = [i for i, t in enumerate(tokens) if t.dep_ != "punct" or t.pos_ not in ("PUNCT", "X")]
    kept = tokens[inside[0] : inside[-1] + 1] if inside else []
    quotes = [token for token in kept if token.is_quote and token.tag_ != "POS"]
    return [token for token in kept if token not in quotes] if len(quotes) % 2 else kept
