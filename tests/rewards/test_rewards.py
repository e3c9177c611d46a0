import json
from dataclasses import replace

import pytest
from allennlp.commands.train import train_model_from_file
from allennlp.common.checks import ConfigurationError

from erica_plugins.document import Entity, Mention
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.errors import InputError
from erica_plugins.knowledge.kb.builder import Sources, build_knowledge_base
from erica_plugins.rewards.contests import contests
from erica_plugins.rewards.examples import Example
from erica_plugins.rewards.identity import ImpliedIdentity
from erica_plugins.rewards.known_facts import KnownFacts
from erica_plugins.rewards.mistakes import Mistake, verdicts
from erica_plugins.rewards.moves import Move
from erica_plugins.rewards.reward import PlausibleTriples, TripleReward, WorldKnowledge
from erica_plugins.text.segmentation import from_text
from tests.components import FirstWords
from tests.helpers import write_lines

STORED = "fixtures/rewards/model.tar.gz"
TEXT = "Ilsa founded Kelvar. Mara visited Oslo. She hired Tobin. Her boat reached Orvale."


def mention(text, words):
    return Mention(text.index(words), text.index(words) + len(words))


def clustered(text, *clusters):
    entities = (Entity(own[0], tuple(mention(text, words) for words in own)) for own in clusters)
    return replace(from_text(text), entities=tuple(entities))


DOCUMENT = clustered(TEXT, ["Ilsa", "She"], ["Mara"])
SHE = mention(TEXT, "She")


class LikesIlsa(TripleReward):
    def score(self, examples):
        return [0.9 if example.subject == "Ilsa" else 0.6 for example in examples]


def test_a_move_rewrites_only_the_triples_of_its_mention_and_parses_nothing_new():
    extractor = FirstWords()
    moves = [Move(SHE, 0), Move(SHE, 1), Move(mention(TEXT, "Her"), 1)]
    assert LikesIlsa(extractor).triples(DOCUMENT, moves) == [
        [Example("Ilsa", "hired", "Tobin", subject_context=("founded", "Kelvar"))],
        [Example("Mara", "hired", "Tobin", subject_context=("visited", "Oslo"))],
        [Example("Mara", "has", "boat", subject_context=("visited", "Oslo"))],
    ]
    assert " ".join(extractor.parsed) == TEXT


def test_an_unresolved_pronoun_never_pays():
    outcomes = LikesIlsa(FirstWords(), 0.5).of_moves(DOCUMENT, [Move(SHE, n) for n in (0, 1, None)])
    assert [outcome.reward for outcome in outcomes] == pytest.approx([0.4, 0.1, -0.5])


def test_a_document_earns_what_all_its_mentions_do():
    assert LikesIlsa(FirstWords())(DOCUMENT) == (pytest.approx(0.9 + 0.9 + 0.6), 3)


def test_rewriting_and_substituting_agree_on_a_plain_sentence():
    text = "Ilsa Voss founded Kelvar. She visited Orvale."
    document = clustered(text, ["Ilsa Voss", "She"])
    rewritten, substituted = (r(STORED, FirstWords()) for r in (WorldKnowledge, PlausibleTriples))
    [outcome] = rewritten.of_moves(document, [Move(mention(text, "She"), 0)])
    assert outcome == pytest.approx(substituted(document))


def test_the_papers_reward_scores_a_pronoun_unless_it_is_told_not_to():
    document = clustered("She visited Orvale. She left.", ["She", "left"])
    assert WorldKnowledge(STORED, FirstWords())(document).reward > 0
    assert WorldKnowledge(STORED, FirstWords(), zero_pronouns=True)(document) == (0, 1)


def test_a_verdict_says_whether_a_triple_changed_and_who_won():
    untouched = mention(TEXT, "visited")
    found = [Mistake(Move(m, 0), Move(m, 1), False) for m in (SHE, untouched)]
    assert verdicts(LikesIlsa(FirstWords()), DOCUMENT, found) == [
        (True, pytest.approx(0.3)),
        (False, 0),
    ]


def test_a_repeated_name_is_set_against_the_others_that_the_text_is_about():
    document = from_text(
        "Ilsa Voss founded Kelvar. Mara visited Oslo. She left it. Voss hired Tobin."
    )
    [contest] = contests(document, FirstWords()(document.text, document.sentences))
    true = Example("Ilsa Voss", "hired", "Tobin", label=True, subject_context=("founded", "Kelvar"))
    rival = true._replace(subject="Mara", label=False, subject_context=("visited", "Oslo"))
    assert contest == (true, [rival])


def test_a_description_is_compared_with_what_the_text_has_said_an_entity_is(english):
    text = "Kelvar is a shipping company. Orvale is a small town. The firm grew. It was sold."
    document = clustered(text, ["Kelvar"], ["Orvale"])
    encoder = DocumentEncoder("sentence-transformers/all-MiniLM-L6-v2", frozen=True, tuned=False)
    moves = [Move(mention(text, m), n) for m in ("The firm", "It") for n in (0, 1, None)]
    company, town, *others = ImpliedIdentity(encoder, offset=0).of_moves(document, moves)
    assert company.reward > town.reward + 0.1
    assert others == [(0, 0)] * 4


def test_an_archive_adds_its_reward_to_that_of_the_identity():
    encoder, moves = DocumentEncoder("fixtures/encoder", frozen=True), [Move(SHE, 0)]
    both = ImpliedIdentity(encoder, FirstWords(), archive=STORED, archive_weight=0.5)
    [alone] = PlausibleTriples(STORED, FirstWords(), 0.5).of_moves(DOCUMENT, moves)
    assert both.of_moves(DOCUMENT, moves) == [(alone.reward / 2, 1)]


def test_an_encoder_that_would_change_under_its_stored_vectors_is_refused():
    with pytest.raises(ConfigurationError, match="frozen must be true"):
        ImpliedIdentity(DocumentEncoder("fixtures/encoder"), FirstWords())


def test_the_knowledge_base_confirms_or_contradicts_what_the_relation_model_reads(tmp_path):
    tables = {
        "triples": "Q1\tP19\tQ2\nQ4\tP112\tQ1\n",
        "entities": "Q1\tIlsa Voss\nQ2\tOslo\nQ3\tBergen\nQ4\tKelvar\n",
    }
    for name, rows in tables.items():
        (tmp_path / name).write_text(rows)
    build_knowledge_base(Sources(**{name: [tmp_path / name] for name in tables}), tmp_path / "kb")
    reward = KnownFacts(str(tmp_path / "kb"), extractor=FirstWords())
    born, founded, elsewhere, stranger = reward.score(
        [
            Example("Ilsa Voss", "was born in", "Oslo"),
            Example("Ilsa Voss", "founded", "Kelvar"),
            Example("Ilsa Voss", "was born in", "Bergen"),
            Example("Mara Quill", "was born in", "Oslo"),
        ]
    )
    assert min(born, founded) > 0.7 and elsewhere < 0.3 and stranger == 0.5
    with pytest.raises(InputError, match="not a relation model"):
        KnownFacts(str(tmp_path / "kb"), STORED, FirstWords())


def test_the_encoded_model_learns_from_context_and_predicts(allennlp, tmp_path):
    train_model_from_file("fixtures/reward_encoded/experiment.jsonnet", tmp_path / "run")
    triple = {"subject": "Voss", "relation": "sailed to", "object": "Orvale"}
    records = [triple | {"subject_context": ["is", kind]} for kind in ("a pilot", "a town")]
    source = write_lines(tmp_path / "in.jsonl", [*records, triple])
    output = allennlp("predict", tmp_path / "run/model.tar.gz", source)
    pilot, town, alone = (json.loads(line)["score"] for line in output.splitlines())
    assert pilot > 0.8 > alone > 0.2 > town
