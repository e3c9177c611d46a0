"""Partial labels, and the parts of the model that are off by default."""

from dataclasses import replace
from math import log

import pytest
import torch
from allennlp.data import Vocabulary
from allennlp.models.archival import load_archive

from erica_plugins.coref.antecedents import Links
from erica_plugins.coref.cues import leaving_out_cues
from erica_plugins.coref.labels import NO_MENTION, UNKNOWN, ClusterLabels
from erica_plugins.coref.loss import link_loss
from erica_plugins.coref.mentions import Mentions
from erica_plugins.coref.metrics import CorefMetrics
from erica_plugins.coref.model import CorefResolver
from erica_plugins.coref.passages import passages
from erica_plugins.coref.reader import CorefReader
from erica_plugins.coref.spans import offered_spans
from erica_plugins.document import WordRange
from erica_plugins.encoding.encoder import DocumentEncoder
from erica_plugins.formats.clusters import with_clusters
from erica_plugins.formats.coref_files import read_listings
from erica_plugins.formats.coref_json import from_coref_json
from erica_plugins.modeling.field import document_of

WORDS = ["the", "poet", "Mara", "Dell", "met", "Tobin", "and", "she", "left"]


def partial(*complete):
    labelled = {"coreference": list(complete)}
    return from_coref_json(
        {"sentences": [WORDS], "clusters": [[[2, 3], [7, 7]]], "labelled": labelled}
    )


def marks(document, *likely):
    (passage,) = passages(document, 100)
    spans = offered_spans(passage, 9, "cpu")
    texts = [" ".join(WORDS[start:end]) for start, end in spans.tolist()]
    scores = torch.tensor([float(text in likely) for text in texts])
    found = ClusterLabels.of(document).mark(passage, spans, scores)
    return dict(zip(texts, found.tolist(), strict=True))


def test_what_partial_labels_do_not_list_is_unknown():
    found = marks(partial(), "Tobin")
    assert [found[text] for text in ("Mara Dell", "she", "Tobin")] == [0, 0, UNKNOWN]
    assert found["Dell met"] == NO_MENTION
    names = marks(partial("names"), "Tobin")
    assert [names[text] for text in ("Tobin", "Mara", "left")] == [NO_MENTION, NO_MENTION, UNKNOWN]
    assert UNKNOWN not in marks(replace(partial(), labelled=None)).values()


def test_a_listed_mention_stands_for_the_best_span_with_its_head():
    found = marks(partial(), "the poet Mara Dell", "Tobin and she")
    assert (found["the poet Mara Dell"], found["Mara Dell"]) == (0, NO_MENTION)
    assert (found["she"], found["Tobin and she"]) == (0, UNKNOWN)


def test_the_link_loss_worked_on_paper():
    (passage,) = passages(partial(), 100)
    candidates = [passage.candidate(*span) for span in [(2, 4), (5, 6), (7, 8)]]
    scores = torch.tensor([[0.0, 0, 0], [5, 0, 0], [3, 4, 0]]).log()
    order = torch.arange(3).expand(3, 3)
    links = Links(Mentions(candidates, torch.zeros(3), torch.zeros(3, 1)), 0, scores, order, scores)
    # Tobin does not have to choose. He competes for "she" only if her partner is known.
    assert link_loss(links, torch.tensor([0, UNKNOWN, 0]), 0, 2) == pytest.approx(2 * log(8 / 3))
    assert link_loss(links, torch.tensor([0, UNKNOWN, 1]), 0) == pytest.approx(log(4))
    assert link_loss(links, torch.tensor([0, 1, 0]), 0) == pytest.approx(log(6) + log(8 / 3))


def test_partial_labels_score_only_the_listed_mentions():
    metric = CorefMetrics()
    found = [[WordRange(0, 4), WordRange(7, 8)], [WordRange(5, 6), WordRange(8, 9)]]
    metric(partial(), with_clusters(partial(), found))
    assert metric.get_metric()["conll_f1"] == 1


def resolver(vocab, **settings):
    torch.manual_seed(0)
    return CorefResolver(vocab, DocumentEncoder("fixtures/encoder", adapter_rank=4), **settings)


def fit(model, documents):
    optimizer = torch.optim.Adam([p for p in model.parameters() if p.requires_grad], 3e-3)
    for _ in range(40):
        optimizer.zero_grad()
        model.train()(documents)["loss"].backward()
        optimizer.step()
    return model.eval()


def test_a_model_learns_from_a_gap_file():
    instances = list(CorefReader().read("fixtures/coref/gap.tsv"))
    documents = list(map(document_of, instances))
    model = fit(resolver(Vocabulary()), documents)
    model(documents, [instance["questions"].metadata for instance in instances])
    assert model.get_metrics(reset=True)["gap_f1"] == 1


def test_a_model_with_cues_learns_types():
    document = next(read_listings("fixtures/coref/train.conll")).document
    text = "Ilsa founded Kelvar. She left it."
    entities = [
        {"type": kind, "mentions": [{"start": start, "end": end} for start, end in spans]}
        for kind, spans in {"PER": [(0, 4), (21, 24)], "ORG": [(13, 19), (30, 32)]}.items()
    ]
    typed = from_coref_json({"text": text, "entities": entities})
    model = resolver(Vocabulary(), cues=True, entity_types=["ORG", "LOC", "PER"])
    (found,) = fit(model, [typed, document]).annotate([typed])
    assert [(e.name, e.type) for e in found.entities] == [("Ilsa", "PER"), ("Kelvar", "ORG")]


def test_new_cues_start_with_no_effect(archive):
    settings = {"cues": True, "pretrained_file": str(archive), "new_weights": True}
    old = load_archive(archive)
    config = old.config.duplicate()["model"]
    config.params |= settings
    config.pop("type")
    new = CorefResolver.from_params(config, vocab=old.model.vocab).eval()
    documents = [listing.document for listing in read_listings("fixtures/coref/train.conll")]
    for before, after in zip(old.model.annotate(documents), new.annotate(documents), strict=True):
        assert before.entity_ranges() == after.entity_ranges()


def test_a_model_without_cues_starts_from_one_that_has_them(caplog):
    rich, plain = resolver(Vocabulary(), cues=True), resolver(Vocabulary())
    rich.mention_proposer.attention.bias.data.fill_(7)
    with leaving_out_cues(plain):
        plain.load_state_dict(rich.state_dict())
    assert plain.mention_proposer.attention.bias == 7 and "set model.cues" in caplog.text
