"""Models of two encoders: a tiny RoBERTa, whose partner is the tiny BERT of a trained model."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from allennlp.commands.train import train_model_from_file
from allennlp.common.checks import ConfigurationError
from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.models import load_archive

import erica_plugins
from erica_plugins.archives.averaging import average_archives
from erica_plugins.archives.packing import unpacked
from erica_plugins.archives.slimming import slim_archive
from erica_plugins.coref.model import CorefResolver
from erica_plugins.encoding import encoder
from erica_plugins.encoding.partner import Projection
from erica_plugins.errors import InputError
from erica_plugins.extraction.loading import load_model
from erica_plugins.modeling.field import instance_of
from erica_plugins.modeling.partner_fitting import FitProjection
from erica_plugins.relations.model import RelationExtractor
from erica_plugins.text.segmentation import from_text
from tests.helpers import with_partner

TEXT = "Ilsa Voss founded Kelvar . Kelvar is based in Orvale . She was born in Brenna ."


@pytest.fixture(scope="module")
def slim(partnered_archive, tmp_path_factory):
    path = tmp_path_factory.mktemp("slim") / "slim.tar.gz"
    slim_archive(partnered_archive, path)
    return path


def annotated(model):
    return model.annotate([from_text(TEXT)])[0]


def test_the_projection_finds_a_linear_map_despite_a_huge_channel():
    torch.manual_seed(0)
    rows, weights = torch.randn(60_000, 3), torch.randn(3, 2)
    targets, scaled = rows @ weights + 5, rows * torch.tensor([1000, 1, 0.001]) + 0.01
    (projection := Projection(3, 2)).fit(scaled, targets)
    torch.testing.assert_close(projection(scaled), targets, atol=0.06, rtol=0)


def test_with_no_share_the_heads_read_the_small_models_vectors(partnered_archive, relation_archive):
    small = load_archive(relation_archive).model.eval()
    alone = load_archive(partnered_archive, overrides={"model.partner.share": 0}).model.eval()
    both = load_archive(partnered_archive).model.eval()
    with torch.no_grad():
        wanted, found, blend = (m.encode([from_text(TEXT)])[0] for m in (small, alone, both))
    torch.testing.assert_close(found.pieces, wanted.pieces, atol=1e-4, rtol=0)
    torch.testing.assert_close(blend.words, (wanted.words + blend.projected) / 2, atol=1e-4, rtol=0)


def test_imitation_is_the_squared_error_over_the_targets_square(partnered_archive):
    model = load_archive(partnered_archive).model.train()
    torch.nn.init.zeros_(model.partner.projection.linear.weight)
    torch.nn.init.zeros_(model.partner.projection.linear.bias)
    encoded = model.encode([from_text(TEXT), from_text("")])
    assert model.imitation_loss(encoded).item() == pytest.approx(2.0)  # Its weight.
    assert model.eval().imitation_loss(encoded) == 0


def test_both_encoders_are_stored_and_slimmed_away(partnered_archive, slim):
    with unpacked(partnered_archive) as folder:
        assert Path(folder, "encoder").is_dir() and Path(folder, "partner/encoder").is_dir()
    with unpacked(slim) as folder:
        found = {str(p.relative_to(folder)) for p in Path(folder).rglob("encoder*")}
    assert found == {"encoder.json", "partner/encoder.json"}


def test_the_quick_start_gives_the_same_and_builds_no_transformer(slim, monkeypatch):
    whole = load_archive(slim).model.eval()
    whole.encoder.merge_adapters()
    wanted = annotated(whole)
    load_model(str(slim), RelationExtractor, -1, {})
    monkeypatch.setattr(encoder, "load_pretrained", pytest.fail)
    assert wanted.relations
    assert annotated(load_model(str(slim), RelationExtractor, -1, {})) == wanted


def test_the_partner_runs_at_the_precision_of_the_encoder(slim):
    for wanted in (True, False):
        overrides = {"model.encoder.reduced_precision": wanted}
        model = load_model(str(slim), RelationExtractor, -1, overrides)
        assert model.partner.encoder.reduced_precision is wanted


def test_the_partners_folder_can_be_given_and_is_checked(slim, roberta_folder, tmp_path, allennlp):
    copy = shutil.copytree("fixtures/encoder", tmp_path / "copy")
    (text := tmp_path / "a.txt").write_text(TEXT)
    options = "--model", slim, "--no-coref", "--encoder", roberta_folder, "--partner-encoder", copy
    assert json.loads(allennlp("extract", text, *options))["relations"]
    with pytest.raises(InputError, match=r"model\.partner\.encoder\.model_name or --partner-enc"):
        erica_plugins.load(slim, None, partner_encoder=roberta_folder)


def test_a_later_stage_goes_on_from_both_encoders(slim, roberta_folder, tmp_path):
    config = "fixtures/docred/experiment.jsonnet"
    overrides = with_partner(slim, roberta_folder)
    overrides |= {"trainer.optimizer.lr": 0, "trainer.optimizer.parameter_groups": []}
    overrides["trainer.callbacks"] = []
    found = train_model_from_file(config, tmp_path, overrides).state_dict()
    for name, weight in load_archive(slim).model.state_dict().items():
        assert "facts" in name or torch.equal(found[name], weight), name


@pytest.mark.parametrize("batches_done", [0, 5])
def test_a_recovered_run_keeps_its_projection(slim, batches_done):
    model = load_archive(slim).model
    before = model.partner.projection.linear.weight.clone()
    loader = SimpleDataLoader([instance_of(from_text(TEXT))], batch_size=1)
    trainer = SimpleNamespace(
        model=model, data_loader=loader, _total_batches_completed=batches_done
    )
    FitProjection("").on_start(trainer)
    assert torch.equal(model.partner.projection.linear.weight, before) == bool(batches_done)


def test_an_average_keeps_the_partner(slim, tmp_path):
    average_archives([slim, slim], tmp_path / "mean.tar.gz")
    mean, one = (erica_plugins.load(path, None) for path in (tmp_path / "mean.tar.gz", slim))
    assert mean(TEXT) == one(TEXT)


def test_a_share_outside_0_and_1_is_refused(slim):
    with pytest.raises((ConfigurationError, InputError), match=r"share is 1\.5"):
        load_archive(slim, overrides={"model.partner.share": 1.5})


def test_a_resolver_learns_with_a_partner(coref_run, roberta_folder, tmp_path):
    overrides = with_partner(coref_run[1] / "model.tar.gz", roberta_folder)
    overrides["model.word_dropout"] = 0.05
    model = train_model_from_file("fixtures/coref/experiment.jsonnet", tmp_path, overrides)
    assert all(w.any() for name, w in model.encoder.state_dict().items() if "lora_B" in name)
    assert json.loads((tmp_path / "metrics.json").read_text())["validation_conll_f1"] > 0.7
    quick = load_model(str(tmp_path / "model.tar.gz"), CorefResolver, -1, {})
    assert annotated(quick).entity_ranges() == annotated(model.eval()).entity_ranges()
