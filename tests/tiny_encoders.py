"""Tiny random encoders. `python -m tests.tiny_encoders` writes fixtures/encoder again."""

import string

import torch
from tokenizers.pre_tokenizers import ByteLevel
from transformers import (
    BertConfig,
    BertModel,
    BertTokenizer,
    RobertaConfig,
    RobertaModel,
    RobertaTokenizer,
)

WINDOW = 64
WORDS = (
    "ilsa voss kelvar orvale brenna tobin marsh quill maps dunmere mara dell founded is based in "
    "was born left it rained rain fell all day she he her his the met and of by place birth"
)
SIZE = {
    "hidden_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 32,
    "initializer_range": 0.1,
}


def write_bert(folder):
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters]
    pieces += [f"##{letter}" for letter in letters] + WORDS.split()
    tokenizer = BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)})
    config = BertConfig(vocab_size=len(pieces), max_position_embeddings=WINDOW, **SIZE)
    _save(folder, tokenizer, BertModel, config)


def write_roberta(folder):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    vocab = {piece: index for index, piece in enumerate(pieces)}
    config = RobertaConfig(vocab_size=len(pieces), max_position_embeddings=WINDOW + 2, **SIZE)
    _save(folder, RobertaTokenizer(vocab=vocab, merges=[]), RobertaModel, config)


def _save(folder, tokenizer, model_class, config):
    torch.manual_seed(0)
    model_class(config, add_pooling_layer=False).save_pretrained(folder)
    tokenizer.save_pretrained(folder)


if __name__ == "__main__":
    write_bert("fixtures/encoder")
