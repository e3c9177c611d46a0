"""For callbacks that fit part of a model to some of the training data."""

from collections.abc import Iterable

import torch
from allennlp.common.util import is_distributed
from allennlp.data import Instance

from erica_plugins.document import Document
from erica_plugins.modeling.field import document_of


def sample_documents(instances: Iterable[Instance], words: int) -> list[Document]:
    """The first ones, until they have so many words."""
    documents, count = [], 0
    for document in map(document_of, instances):
        documents.append(document)
        if (count := count + len(document.words)) >= words:
            break
    return documents


def broadcast(state: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Gives every process the first one's values, in place: each has read other documents."""
    for tensor in state.values() if is_distributed() else ():
        torch.distributed.broadcast(tensor, src=0)
    return state
