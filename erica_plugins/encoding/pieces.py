"""Words to word-piece ids."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any
from unicodedata import normalize

from erica_plugins.text.blanks import without_blanks

WordPieces = list[list[int]]
"""The piece ids of each word. Every word has at least one, unless `hide_mention` emptied it."""

_MOST_KNOWN_WORDS = 30_000


class PieceTokenizer:
    """Tokenises word by word, so that pieces line up with words for any encoder. Thread-safe."""

    def __init__(self, tokenizer: Any) -> None:
        self._backend = deepcopy(tokenizer.backend_tokenizer)
        # all-MiniLM's tokenizer file asks for every input to be cut at 128 pieces.
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True  # "[SEP]" in a text is ordinary text.
        self.special_ids = frozenset(tokenizer.all_special_ids)
        self.start_id: int = tokenizer.cls_token_id
        self.separator_id: int = tokenizer.sep_token_id
        self.padding_id: int = tokenizer.pad_token_id
        self.unknown_id: int = tokenizer.unk_token_id
        self.mask_id: int = tokenizer.mask_token_id
        self._known: dict[str, list[int]] = {}

    def __call__(self, words: Sequence[str]) -> WordPieces:
        if len(known := self._known) > _MOST_KNOWN_WORDS:
            known = self._known = {}  # Another thread may still be reading the old one.
        known.update({word: self._pieces(word) for word in set(words) if word not in known})
        return [list(known[word]) for word in words]

    def _pieces(self, word: str) -> list[int]:
        visible = normalize("NFC", without_blanks(word))
        # RoBERTa marks the start of a word by the space before it.
        ids = self._backend.encode(" " + visible, add_special_tokens=False).ids if visible else []
        return [self.unknown_id if i in self.special_ids else i for i in ids] or [self.unknown_id]
