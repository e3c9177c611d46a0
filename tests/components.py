"""Parts that tests name in configs."""

import re

from erica_plugins.document import Span
from erica_plugins.rewards.reward import Outcome, Reward
from erica_plugins.text.openie.triples import OpenTriple, TripleExtractor


@TripleExtractor.register("first_words")
class FirstWords(TripleExtractor):
    """Needs no parser: the subject ends at the first word that ends in -ed or is "left"."""

    def __init__(self, cache_size: int = 100):
        super().__init__(cache_size)
        self.parsed = []

    def extract(self, sentences):
        self.parsed += sentences
        matches = [re.fullmatch(r"(.+?) (\w+ed|left) (.+?)\W*", s) for s in sentences]
        return [
            [OpenTriple(*m.groups(), *(Span(*m.span(i)) for i in (1, 2, 3)))] if m else []
            for m in matches
        ]


@Reward.register("secret_pair")
class SecretPair(Reward):
    """Pays `amount` if the two wordings are in one cluster."""

    def __init__(self, first: str, second: str, amount: float):
        self.pair, self.amount = {first, second}, amount

    def __call__(self, document):
        clusters = [set(map(document.text_of, entity.mentions)) for entity in document.entities]
        return Outcome(self.amount * any(self.pair <= cluster for cluster in clusters))
