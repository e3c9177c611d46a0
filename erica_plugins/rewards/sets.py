"""Builds the sets of the reward models, and the vocabulary that the paper's three share."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from tqdm import tqdm

from erica_plugins.errors import InputError
from erica_plugins.files import StrPath, check_new_folder, replacing
from erica_plugins.knowledge.kb.base import KnowledgeBase
from erica_plugins.knowledge.kb.triple_files import read_tsv_triples
from erica_plugins.rewards.contests import contests
from erica_plugins.rewards.examples import Example
from erica_plugins.rewards.field import vocabulary_of
from erica_plugins.rewards.negatives import is_dev, swapped, with_negatives
from erica_plugins.rewards.positives import Reading, labelled, readings, sample_triples
from erica_plugins.rewards.texts import read_summaries
from erica_plugins.text.openie.triples import TripleExtractor

FORMAT_VERSION = 1
_RIVALS = 2

Pairs = list[tuple[Example, Example]]


@dataclass(frozen=True)
class RewardSettings:
    triples: int = 1_000_000
    spellings: int = 12
    summary_words: int = 250
    dev_share: float = 0.05
    seed: int = 13

    def __post_init__(self) -> None:
        if min(self.triples, self.spellings, self.summary_words) < 1:
            raise InputError("--triples, --spellings and --summary-words must be at least 1")
        if not 0 < self.dev_share < 1:
            raise InputError(f"--dev-share: is {self.dev_share}, and must lie between 0 and 1")


def build_reward_sets(
    articles: Sequence[StrPath],
    kb: StrPath,
    output: StrPath,
    extractor: TripleExtractor,
    settings: RewardSettings,
    test_files: Sequence[StrPath] = (),
) -> dict[str, Any]:
    """`test_files` are true and then false triples of ids. Their pairs are in no other split."""
    check_new_folder(output)
    rng = Random(settings.seed)
    with replacing(output) as draft, KnowledgeBase(kb) as base:
        test = [
            example._replace(label=label)
            for path, label in zip(test_files, (True, False), strict=False)
            for example in labelled(base, list(read_tsv_triples(path)))
        ]
        held_out = {example.pair() for example in test}

        def forbidden(candidates: list[Example]) -> set[Example]:
            """Those of a test pair, and those whose entities the knowledge base relates so."""
            true = set(base.triples_among(i for e in candidates for i in e.ids()[::2] if i))
            related = {(head, None, tail) for head, _, tail in true}
            return {
                e
                for e in candidates
                if e.ids() in true or e.ids() in related or e.pair() in held_out
            }

        def usable(examples: Iterable[Example]) -> list[Example]:
            unique = dict.fromkeys(examples)
            return [e for e in unique if e.label and all(e[:3]) and e.pair() not in held_out]

        def paired(documents: Iterable[list[Example]]) -> Pairs:
            """A false triple takes an entity, or a pronoun, of the true one's own document."""
            peers = {example: examples for examples in documents for example in examples}
            return with_negatives(
                usable(peers),
                settings.dev_share,
                forbidden,
                rng,
                rivals=lambda example: swapped(example, peers[example], rng),
            )

        summaries = tqdm(
            read_summaries(articles, settings.summary_words), "extracting", disable=None
        )
        text: list[list[Example]] = []
        in_context: Pairs = []
        for reading in readings(base, summaries, extractor):
            text.append(reading.examples())
            in_context += _in_context(reading, settings.dev_share)
        true = usable(labelled(base, sample_triples(base, settings.triples, rng)))
        facts = with_negatives(true, settings.dev_share, forbidden, rng, is_graph=True)
        sets = {
            "kg": _with_aliases(base, facts, settings.spellings, rng),
            "text": paired(text),
            "joint": paired([e for e in own if e.subject_id and e.object_id] for own in text),
        }
        files = _split(sets, settings.dev_share) | ({"kg/test": test} if test else {})
        _check_filled(sets, files)
        refused = forbidden([false for _, false in in_context])
        allowed = [p for p in in_context if p[1] not in refused and p[0].pair() not in held_out]
        # A corpus of very short texts has none of these, and still serves the other models.
        files |= _split({"context": allowed}, settings.dev_share)
        for name, examples in files.items():
            if examples:
                _write(draft / f"{name}.jsonl", examples)
        training = (e for name in sets for e in files[f"{name}/train"])
        everything = (e for examples in files.values() for e in examples)
        vocabulary_of(training, everything).save_to_files(str(draft / "vocabulary"))
        about = {"format_version": FORMAT_VERSION, **{n: len(e) for n, e in files.items()}}
        (draft / "manifest.json").write_text(json.dumps(about, indent=2))
    return about


def _in_context(reading: Reading, dev_share: float) -> Pairs:
    """Each later mention with its nearest rivals that fall in the same split."""
    pairs: Pairs = []
    for contest in contests(reading.document, reading.triples):
        true, *rivals = map(reading.linked, (contest.true, *contest.rivals))
        alike = [rival for rival in rivals if is_dev(rival, dev_share) == is_dev(true, dev_share)]
        pairs += [(true, rival) for rival in alike[:_RIVALS]]
    return pairs


def _with_aliases(base: KnowledgeBase, pairs: Pairs, spellings: int, rng: Random) -> Pairs:
    """Each pair as many times as both of its relations have names, up to `spellings`."""
    entries = base.relations(str(example.relation_id) for pair in pairs for example in pair)
    names = {id_: [entry.label or id_, *entry.aliases] for id_, entry in entries.items()}

    def spelt(example: Example) -> list[Example]:
        known = names[str(example.relation_id)]
        return [example._replace(relation=n) for n in rng.sample(known, min(spellings, len(known)))]

    return [
        pair
        for positive, negative in pairs
        for pair in zip(spelt(positive), spelt(negative), strict=False)
    ]


def _split(sets: dict[str, Pairs], dev_share: float) -> dict[str, list[Example]]:
    files: dict[str, list[Example]] = {f"{n}/{s}": [] for n in sets for s in ("train", "dev")}
    for name, pairs in sets.items():
        for pair in pairs:
            files[f"{name}/{'dev' if is_dev(pair[0], dev_share) else 'train'}"] += pair
    return files


def _check_filled(sets: dict[str, Pairs], files: dict[str, list[Example]]) -> None:
    if empty := [name for name, examples in files.items() if not examples]:
        counts = {name: len(pairs) for name, pairs in sets.items()}
        raise InputError(
            f"{empty[0]} would be empty, with these numbers of true triples: {counts}; "
            "give more text, a knowledge base with names, or another --dev-share"
        )


def _write(path: Path, examples: Iterable[Example]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(example.to_json()) + "\n" for example in examples)
