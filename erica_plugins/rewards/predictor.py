"""Scores triples with a reward model."""

from collections.abc import Sequence
from typing import cast

from allennlp.data import Instance
from allennlp.predictors import Predictor
from overrides import overrides

from erica_plugins.modeling.predictor import Json, RecordPredictor
from erica_plugins.rewards.examples import Example, parse_example
from erica_plugins.rewards.field import ExampleField, instance_of
from erica_plugins.rewards.scorer import TripleScorer


@Predictor.register("reward")
class RewardPredictor(RecordPredictor[Example]):
    """Returns each triple with a `score` from 0 to 1."""

    model_class = TripleScorer

    @overrides(check_signature=False)
    def parse(self, record: object) -> Example:
        return parse_example(record)

    @overrides(check_signature=False)
    def predict_documents(self, documents: Sequence[Example]) -> list[Json]:
        scores = cast(TripleScorer, self._model).score(documents)
        return [e.to_json() | {"score": score} for e, score in zip(documents, scores, strict=True)]

    @overrides
    def predict_batch_instance(self, instances: list[Instance]) -> list[Json]:
        return self.predict_documents(
            [cast(ExampleField, i["examples"]).example for i in instances]
        )

    @overrides
    def _json_to_instance(self, json_dict: Json) -> Instance:
        return instance_of(self.parse(json_dict))
