"""A vocabulary that goes on from an archive's."""

from collections.abc import Iterable

from allennlp.data import Instance, Vocabulary

from erica_plugins.archives.starting import weights_and_vocabulary


@Vocabulary.register("extend_archive", constructor="from_archive")
class ArchiveVocabulary(Vocabulary):
    """As AllenNLP's `extend`, which cannot find an `archive` such as `pretrained:relations`."""

    @classmethod
    def from_archive(cls, instances: Iterable[Instance], archive: str) -> Vocabulary:
        _, vocab = weights_and_vocabulary(archive)
        vocab.extend_from_instances(instances)
        return vocab
