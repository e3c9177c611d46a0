"""The columns and labels of each GLUE task."""

from typing import NamedTuple

from allennlp.common.checks import ConfigurationError

_BINARY = ("0", "1")
_ENTAILMENT = ("not_entailment", "entailment")
_SENTENCES = ("sentence1", "sentence2")


class GlueTask(NamedTuple):
    texts: tuple[str, ...]
    label: str
    labels: tuple[str, ...]
    """Empty for a score from 0 to 5."""
    header: tuple[str, ...] = ()
    """The columns of its files that have no header."""
    has_line_breaks: bool = False
    """Whether published copies have them inside cells."""


TASKS = {
    "cola": GlueTask(("sentence",), "label", _BINARY, ("source", "label", "mark", "sentence")),
    "sst2": GlueTask(("sentence",), "label", _BINARY),
    "mrpc": GlueTask(("#1 string", "#2 string"), "quality", _BINARY),
    "stsb": GlueTask(_SENTENCES, "score", ()),
    "qqp": GlueTask(("question1", "question2"), "is_duplicate", _BINARY, has_line_breaks=True),
    "mnli": GlueTask(_SENTENCES, "gold_label", ("entailment", "neutral", "contradiction")),
    "qnli": GlueTask(("question", "sentence"), "label", _ENTAILMENT),
    "rte": GlueTask(_SENTENCES, "label", _ENTAILMENT),
    "wnli": GlueTask(_SENTENCES, "label", _BINARY),
}
HIGHEST_SCORE = 5.0


def task_named(name: str) -> GlueTask:
    if task := TASKS.get(name.lower().replace("-", "")):
        return task
    raise ConfigurationError(f"task is {name!r}: choose from {', '.join(TASKS)}")
