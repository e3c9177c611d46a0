"""When two spellings count as the same name, or as the same Wikipedia title."""

import re
import unicodedata

_ARTICLE_OR_POSSESSIVE = re.compile(r"^[Tt]he\s+|\s?['’]s$")
_IGNORED = re.compile(r"[\s._,'’\"“”‐–—-]+")
_CASE_MATTERS_UP_TO = 3


def name_key(name: str) -> str:
    """Equal for `the U.S.` and a tokeniser's `U.S .`, but not for `US` and `us`.

    Knowledge bases store these keys, so a change here needs a new format version.
    """
    name = _ARTICLE_OR_POSSESSIVE.sub("", unicodedata.normalize("NFKC", name).strip())
    key = _IGNORED.sub("", name)
    return key.casefold() if len(key) > _CASE_MATTERS_UP_TO else key


def page_title(target: str) -> str:
    """The page that MediaWiki shows for a link's target."""
    title = " ".join(target.partition("#")[0].replace("_", " ").split())
    return title[:1].upper() + title[1:]
