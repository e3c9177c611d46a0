"""Names in news text, model-labelled by a tagger that is larger than our model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from more_itertools import chunked

TAGGER = "dslim/bert-base-NER"
_SORTED_TOGETHER = 256
_BATCH_SIZE = 8


class Tag(NamedTuple):
    """A word's offsets, its BIO label and the tagger's probability for that."""

    start: int
    end: int
    label: str
    probability: float


def tag_texts(texts: Sequence[str], model_name: str = TAGGER) -> Iterator[list[Tag]]:
    """Each word takes the label of its first piece. A text must fit the tagger's window."""
    import torch
    from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model_name)
    model = AutoModelForTokenClassification.from_pretrained(model_name).eval()
    quantize_dynamic(model.base_model, {torch.nn.Linear: per_channel_dynamic_qconfig}, inplace=True)
    for chunk in chunked(texts, _SORTED_TOGETHER):
        tags: dict[str, list[Tag]] = {}
        for batch in chunked(sorted(chunk, key=lambda t: len(tokenizer.tokenize(t))), _BATCH_SIZE):
            pieces = tokenizer(batch, padding=True, return_tensors="pt")
            with torch.inference_mode():
                best = model(**pieces).logits.softmax(-1).max(-1)
            for row, text in enumerate(batch):
                words = dict.fromkeys(w for w in pieces.word_ids(row) if w is not None)
                firsts = [pieces.word_to_tokens(row, word).start for word in words]
                tags[text] = [
                    Tag(start, end, model.config.id2label[label], sure)
                    for (start, end), label, sure in zip(
                        (pieces.word_to_chars(row, word) for word in words),
                        best.indices[row, firsts].tolist(),
                        best.values[row, firsts].tolist(),
                        strict=True,
                    )
                ]
        yield from (tags[text] for text in chunk)
