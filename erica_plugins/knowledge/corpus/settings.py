"""Every choice that changes a corpus's documents."""

from dataclasses import dataclass

from erica_plugins.errors import InputError
from erica_plugins.text.pipelines import DEFAULT_PIPELINE


@dataclass(frozen=True)
class CorpusSettings:
    """The minimums are the paper's: more than 128 words, 4 entities and 4 triples."""

    min_words: int = 129
    min_entities: int = 5
    min_triples: int = 5
    max_words: int = 320
    """Where an article is cut. It leaves room for 1.6 word pieces a word in a window of 512."""
    spacy_pipeline: str = DEFAULT_PIPELINE
    entity_model: str | None = None
    """An archive whose entities are used in place of spaCy's."""
    replace_entities: bool = False
    """Whether to find entities also in documents that come with their own."""
    shard_characters: int = 1_000_000
    """How much input goes into a shard."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, int) and value < 0:
                raise InputError(f"--{name.replace('_', '-')}: {value} is negative")
        if self.max_words < max(self.min_words, 1):
            raise InputError(f"--max-words: {self.max_words} is less than --min-words, or zero")
