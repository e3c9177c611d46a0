"""Gives the heads for named labels a catalogue to learn, during training only."""

from typing import Any

from allennlp.common.checks import ConfigurationError
from allennlp.training import GradientDescentTrainer, TrainerCallback
from overrides import overrides

from erica_plugins.relations.schema.catalogue import read_catalogues
from erica_plugins.relations.schema.course import Course
from erica_plugins.relations.schema.model import SchemaExtractor


@TrainerCallback.register("label_catalogue")
class LabelCatalogue(TrainerCallback):
    """`path` has the wordings of the training documents' labels. The archive does not need it.

    In a step, an `example_share` of the labels have examples beside their text.
    """

    def __init__(self, serialization_dir: str, path: str, example_share: float = 0.25) -> None:
        super().__init__(serialization_dir)
        self._catalogues = read_catalogues(path)
        self._example_share = example_share

    @overrides
    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        if not isinstance(model := trainer.model, SchemaExtractor):
            raise ConfigurationError("label_catalogue needs a model of the type `schema`")
        model.course = Course(model.named, model.label_texts, self._catalogues, self._example_share)
