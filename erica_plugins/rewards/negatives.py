"""Splits true triples, and gives each a false one that is hard to tell from it."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from random import Random

from erica_plugins.rewards.examples import Example, words_of

_CANDIDATES = 3
_DRAWS = 400
_FEWEST_PEERS = 5

Filler = tuple[str, str | None]


def is_dev(example: Example, share: float) -> bool:
    """By the pair of entities, so that no alias, inverse or other set crosses the split."""
    return _is_dev_pair(example.pair(), share)


def _is_dev_pair(pair: tuple[str, ...], share: float) -> bool:
    return zlib.crc32("\t".join(pair).encode(errors="replace")) < share * 2**32


def with_negatives(
    positives: Sequence[Example],
    dev_share: float,
    forbidden: Callable[[list[Example]], Collection[Example]],
    rng: Random,
    is_graph: bool = False,
    rivals: Callable[[Example], Iterable[Example]] = lambda _: (),
) -> list[tuple[Example, Example]]:
    """A negative is one of `rivals`, or else takes an entity from a triple of the same relation.

    It falls in the split of its positive. `forbidden` picks the candidates that may be true.
    A positive for which no negative is found is left out, so that the two are equally many.
    """
    pools = _Pools(positives)
    true = {(_relation(example), example.pair()) for example in positives}
    slots = ("object",) if is_graph else ("subject", "object")

    def candidates(source: Example, side: bool) -> Iterator[Example]:
        strangers = (pools.corrupt(source, rng.choice(slots), rng) for _ in range(_DRAWS))
        for negative in chain(rivals(source), strangers):
            pair = negative.pair()
            is_new = pair[0] != pair[1] and (_relation(negative), pair) not in true
            if is_new and _is_dev_pair(pair, dev_share) == side:
                yield negative

    sources = _likely_complete(positives, rng) if is_graph else positives
    drawn = [
        list(islice(candidates(source, is_dev(positive, dev_share)), _CANDIDATES))
        for positive, source in zip(positives, sources, strict=True)
    ]
    refused = forbidden([negative for negatives in drawn for negative in negatives])
    return [
        (positive, allowed[0])
        for positive, negatives in zip(positives, drawn, strict=True)
        if (allowed := [negative for negative in negatives if negative not in refused])
    ]


def swapped(example: Example, others: Sequence[Example], rng: Random) -> Iterator[Example]:
    """With the subject or the object of one of `others`, in random order.

    "Voss" may be "Ilsa Voss", so neither replaces the other.
    """
    own = [set(words_of(slot)) for slot in (example.subject, example.object)]
    for draw in rng.sample(range(2 * len(others)), min(2 * len(others), _DRAWS)):
        other, slot = others[draw // 2], ("subject", "object")[draw % 2]
        name, id_ = getattr(other, slot), getattr(other, f"{slot}_id")
        words = set(words_of(name))
        if not any(words <= end or end <= words for end in own):
            yield _filled(example, slot, (name, id_))


def _filled(example: Example, slot: str, filler: Filler) -> Example:
    name, id_ = filler
    if slot == "subject":
        return example._replace(subject=name, subject_id=id_, label=False)
    return example._replace(object=name, object_id=id_, label=False)


def _likely_complete(facts: Sequence[Example], rng: Random) -> list[Example]:
    """As many facts again. A subject and relation with n objects is drawn with the weight 1 / n.

    A second birthplace is surely false, but a sixth occupation may only be missing from the graph.
    """
    sizes = Counter(fact.ids()[:2] for fact in facts)
    weights = [sizes[fact.ids()[:2]] ** -2 for fact in facts]
    return rng.choices(facts, weights, k=len(facts)) if facts else []


def _relation(example: Example) -> str:
    return example.relation_id or example.relation.casefold()


class _Pools:
    """What fills each slot of each relation. A rare relation borrows from all the others."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._often: defaultdict[tuple[str | None, str], list[Filler]] = defaultdict(list)
        for example in examples:
            for relation in (_relation(example), None):
                self._often[relation, "subject"].append((example.subject, example.subject_id))
                self._often[relation, "object"].append((example.object, example.object_id))
        self._once = {key: list(dict.fromkeys(pool)) for key, pool in self._often.items()}

    def corrupt(self, example: Example, slot: str, rng: Random) -> Example:
        """Half are drawn by frequency, so that being well known does not make a triple true."""
        key: tuple[str | None, str] = _relation(example), slot
        if len(self._once[key]) < _FEWEST_PEERS:
            key = None, slot
        return _filled(example, slot, rng.choice(rng.choice((self._often, self._once))[key]))
