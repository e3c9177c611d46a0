"""Does a reward prefer the gold clusters to the same with one mention in a wrong entity?

    python benchmarks/reward_preference.py benchmarks/rewards.jsonnet data/wikicoref/dev.conll

The first file names the rewards. Shares are of the changes that alter a triple; a tie is no win.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import cast

import torch
from allennlp.common import Params
from allennlp.common.plugins import import_plugins
from allennlp.models.archival import load_archive

from erica_plugins.coref.model import CorefResolver
from erica_plugins.document import Document, Labelled
from erica_plugins.formats.coref_files import read_labelled_listings
from erica_plugins.modeling.ratios import ratio
from erica_plugins.rewards.examples import Example, words_of
from erica_plugins.rewards.identity import ImpliedIdentity
from erica_plugins.rewards.mistakes import Mistake, mistakes, verdicts
from erica_plugins.rewards.reward import Reward, TripleReward
from erica_plugins.text.naming import with_names
from erica_plugins.text.phrases import DETERMINERS

Cases = list[tuple[Document, list[Mistake]]]


@Reward.register("most_said")
class MostSaid(TripleReward):
    """A baseline that knows nothing of the world: the entity with the longer context wins."""

    def score(self, examples: Sequence[Example]) -> list[float]:
        return [1 - 1 / (1 + len(e.subject_context + e.object_context)) for e in examples]


@Reward.register("shared_words")
class SharedWords(ImpliedIdentity):
    """A baseline for `implied_identity`, with the overlap of words in place of the encoder."""

    def score(self, examples: Sequence[Example]) -> list[float]:
        def overlap(*phrases: str) -> float:
            first, second = (set(words_of(phrase)) - DETERMINERS.keys() for phrase in phrases)
            return ratio(len(first & second), len(first | second))

        return [
            max(overlap(e.object, known) for known in (e.subject, *e.subject_context))
            for e in examples
        ]


@torch.no_grad()
def read_cases(path: str, resolver: CorefResolver) -> tuple[Cases, Cases]:
    """With the likeliest wrong entity, and with any that the resolver has not ruled out."""
    hardest, drawn, rng = [], [], Random(13)
    for listing in read_labelled_listings(path):
        gold = with_names(listing.document)
        choices = resolver.choices(replace(gold, labelled=Labelled(grouping=False)))
        hardest.append((gold, list(mistakes(gold, choices))))
        drawn.append((gold, list(mistakes(gold, choices, rng))))
    return hardest, drawn


def cells(reward: TripleReward, cases: Cases, every: int) -> list[object]:
    judged = [
        pair
        for gold, found in cases
        for pair in zip(found[::every], verdicts(reward, gold, found[::every]), strict=True)
    ]
    margins = [verdict.margin for _, verdict in judged if verdict.alters_a_triple]
    hard = [v.margin for mistake, v in judged if v.alters_a_triple and mistake.is_made]
    return [
        len(judged),
        len(margins),
        percent([margin > 0 for margin in margins]),
        percent([margin == 0 for margin in margins]),
        f"{percent([margin > 0 for margin in hard])} of {len(hard)}",
    ]


def percent(flags: list[bool]) -> str:
    return f"{100 * ratio(sum(flags), len(flags)):.1f}"


def print_row(*row: object) -> None:
    print("|", " | ".join(map(str, row)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rewards")
    parser.add_argument("gold", nargs="+")
    parser.add_argument("--resolver", default="pretrained:coref", help="picks the wrong entities")
    parser.add_argument("--only", nargs="+", metavar="NAME")
    args = parser.parse_args()
    import_plugins()
    resolver = cast(CorefResolver, load_archive(args.resolver).model.eval())
    resolver.encoder.merge_adapters()
    sets = {path: read_cases(path, resolver) for path in args.gold}
    columns = "Changes", "Alter a triple", "Gold wins", "Ties", "Where the resolver errs"
    print_row("Reward", "Data", *columns, "Against any rival")
    for name, settings in Params.from_file(args.rewards).as_dict(quiet=True).items():
        if args.only and name not in args.only:
            continue
        every = settings.pop("every", 1)
        reward = cast(TripleReward, Reward.from_params(Params(settings)))
        for path, (hardest, drawn) in sets.items():
            print_row(name, path, *cells(reward, hardest, every), cells(reward, drawn, every)[2])


if __name__ == "__main__":
    main()
