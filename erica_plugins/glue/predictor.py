"""Predictors for GLUE: JSON, or the table that its leaderboard takes."""

from collections.abc import Iterable, Iterator

from allennlp.predictors import Predictor
from overrides import overrides

from erica_plugins.glue.model import GlueClassifier
from erica_plugins.modeling.examples.predictor import TaskPredictor
from erica_plugins.modeling.predictor import Json


@Predictor.register("glue")
class GluePredictor(TaskPredictor):
    model_class = GlueClassifier


@Predictor.register("glue_submission")
class GlueSubmissionPredictor(GluePredictor):
    """An output file has the columns `index`, which counts the rows from 0, and `prediction`."""

    @overrides
    def dump_file(self, outputs: Iterable[Json]) -> Iterator[str]:
        yield "index\tprediction\n"
        for index, output in enumerate(outputs):
            yield f"{index}\t{output.get('label') or format(output['score'], '.3f')}\n"
