import json
import re
import sys
from pathlib import Path

import pytest

ALLENNLP = str(Path(sys.executable).with_name("allennlp"))


def with_entities(text, *names):
    """A record whose entities are every occurrence of each name."""
    entities = [
        {"mentions": [{"start": m.start(), "end": m.end()} for m in re.finditer(name, text)]}
        for name in map(re.escape, names)
    ]
    return {"text": text, "entities": entities}


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def docred_fixture():
    return json.loads(Path("fixtures/docred/train.json").read_text())


def triples(output):
    return {(r["head"], r["relation"], r["tail"]): r["score"] for r in output["relations"]}


def assert_same_output(actual, expected, tolerance=1e-4):
    assert {**actual, "relations": None} == {**expected, "relations": None}
    assert triples(actual) == pytest.approx(triples(expected), abs=tolerance)


def typed_record(text, *entities):
    """Each entity is a type, patterns for its names, and perhaps one for its references."""

    def spans(*patterns):
        matches = (match for pattern in patterns for match in re.finditer(pattern, text))
        return [{"start": match.start(), "end": match.end()} for match in matches]

    return {
        "text": text,
        "entities": [
            {"type": kind, "mentions": spans(*names), "references": spans(*references)}
            for kind, names, *references in entities
        ],
    }


def with_partner(start, source):
    """Overrides for a fixture config, which put `source` beside the encoder of `start`."""
    tiny = {"adapter_rank": 4, "dropout": 0.0, "attention_dropout": 0.0}
    return {
        "vocabulary": {"type": "from_files", "directory": str(start)},
        "include_in_archive": ["encoder", "partner"],
        "model.pretrained_file": str(start),
        "model.encoder": tiny | {"model_name": str(source)},
        "model.partner": {
            "encoder": tiny | {"model_name": "fixtures/encoder"},
            "imitation_weight": 2,
        },
        "trainer.num_epochs": 1,
        "trainer.optimizer.lr": 1e-3,
        "trainer.callbacks": [{"type": "store_encoder"}, {"type": "fit_projection"}],
    }
