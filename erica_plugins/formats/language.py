"""Warns of text that the models were not trained for."""

import logging
import re
from functools import cache
from typing import Any

logger = logging.getLogger(__name__)

_SAMPLE = 2000
_WORD = re.compile(r"\w+")
# Words that are common in English alone. They spare English input the identifier's 100 MB.
_ENGLISH = {
    *("the", "and", "that", "with", "from", "which", "who", "this", "she", "his", "its", "it"),
    *("they", "their", "were", "have", "been", "would"),
}
_ENGLISH_SHARE = 0.06
_LEAST_WORDS = 3
_ODDS = 30
_LEAST_CHANCE = 0.25
_LIKE_ENGLISH = ("en", "pcm", "zxx")  # Nigerian Pidgin, and no language at all.


def warn_unless_english(place: str, text: str) -> None:
    middle = max(0, len(text) - _SAMPLE) // 2
    sample = text[middle : middle + _SAMPLE]
    words = _WORD.findall(sample)
    if sum(word.lower() in _ENGLISH for word in words) >= _ENGLISH_SHARE * len(words):
        return
    # Names tell nothing of the language around them.
    if sample.isascii() and not sample.isupper() and sum(map(str.islower, words)) < _LEAST_WORDS:
        return
    (language, best), *others = _identifier().rank(sample.encode(errors="replace"))
    if language not in _LIKE_ENGLISH and best > max(_LEAST_CHANCE, _ODDS * dict(others)["en"]):
        logger.warning(
            "%s: is not English (it looks like %r), and the bundled models know only English",
            *(place, language),
        )


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
