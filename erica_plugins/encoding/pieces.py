"""Words to word-piece ids."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

from tokenizers import Tokenizer

from erica_plugins.text.blanks import without_blanks

WordPieces = list[list[int]]
"""The piece ids of each word. Every word has at least one, unless `hide_mention` emptied it."""

_MOST_KNOWN_WORDS = 30_000


class TokenizerParts(NamedTuple):
    """All that is needed of a pretrained tokenizer, as plain data."""

    backend: str
    special_ids: tuple[int, ...]
    start_id: int
    separator_id: int
    padding_id: int
    unknown_id: int
    mask_id: int

    @classmethod
    def of(cls, tokenizer: Any) -> "TokenizerParts":
        roles = "cls", "sep", "pad", "unk", "mask"
        ids = (getattr(tokenizer, f"{role}_token_id") for role in roles)
        return cls(
            tokenizer.backend_tokenizer.to_str(), (*sorted(tokenizer.all_special_ids),), *ids
        )


class PieceTokenizer:
    """Tokenises word by word, so that pieces line up with words for any encoder. Thread-safe."""

    def __init__(self, tokenizer: Any) -> None:
        """Takes a tokenizer of `transformers`, or its `TokenizerParts`."""
        parts = tokenizer if isinstance(tokenizer, TokenizerParts) else TokenizerParts.of(tokenizer)
        self.parts = parts
        self._backend = Tokenizer.from_str(parts.backend)
        # all-MiniLM's tokenizer file asks for every input to be cut at 128 pieces.
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True  # "[SEP]" in a text is ordinary text.
        self.special_ids = frozenset(parts.special_ids)
        self.start_id = parts.start_id
        self.separator_id = parts.separator_id
        self.padding_id = parts.padding_id
        self.unknown_id = parts.unknown_id
        self.mask_id = parts.mask_id
        self._known: dict[str, list[int]] = {}

    def __reduce__(self) -> tuple[type, tuple[TokenizerParts]]:
        return type(self), (self.parts,)  # A pickled backend forgets `encode_special_tokens`.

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
