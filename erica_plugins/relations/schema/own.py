"""The labels of a user's training documents, as the vocabulary keeps them."""

from allennlp.data import Vocabulary

from erica_plugins.formats.schema import Label
from erica_plugins.modeling.field import labels_of, relation_names

OWN_NAMESPACES = "own_entity_labels", "own_relation_labels", "own_relation_name_labels"
OWN_PARTS = (*OWN_NAMESPACES, "named.mentions.matcher.own", "named.pairs.matcher.own")
"""The namespaces and weights that hold for one user's labels alone."""


def own_labels(vocab: Vocabulary) -> tuple[list[Label], list[Label]]:
    """Types and relations. A relation such as "P19" is read by its name."""
    types, relations, own_names = OWN_NAMESPACES
    names = relation_names(vocab) | relation_names(vocab, own_names)
    return (
        [Label(name) for name in labels_of(vocab, types)],
        [Label(name, wording=names.get(name)) for name in labels_of(vocab, relations)],
    )
