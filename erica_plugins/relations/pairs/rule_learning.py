"""Fills a model's rules as its training starts. Prediction imports no trainer."""

from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback
from overrides import overrides

from erica_plugins.modeling.field import document_of
from erica_plugins.relations.pairs.rules import RelationRules


@TrainerCallback.register("learn_rules")
class LearnRules(TrainerCallback):
    """Counts the model's rules from the training data, before the first epoch."""

    @overrides
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        for module in trainer.model.modules():
            if isinstance(module, RelationRules):
                module.learn(map(document_of, trainer.data_loader.iter_instances()))
