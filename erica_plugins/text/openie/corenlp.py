"""Open extraction by a Stanford CoreNLP server, as in the paper."""

import json
import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import requests
from more_itertools import constrained_batches
from overrides import overrides

from erica_plugins.document import Span
from erica_plugins.errors import InputError
from erica_plugins.text.openie.triples import OpenTriple, TripleExtractor

# A server refuses over 100,000 by default.
_CHARACTERS_PER_REQUEST = 5_000
_LINE_BREAKS = str.maketrans(dict.fromkeys("\n\r\v\f\x85\u2028\u2029", " "))


@TripleExtractor.register("corenlp")
class CoreNlpExtractor(TripleExtractor):
    """`url` is the server's address. `timeout` is the seconds to wait for each answer."""

    def __init__(self, url: str, timeout: float = 60.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not url.startswith(("http://", "https://")):
            raise InputError(f"CoreNLP's address {url!r} must start with http:// or https://")
        if not 0 < timeout < 1e6:
            raise InputError(f"timeout: is {timeout}, and must be a positive number of seconds")
        self._url = url
        self._timeout = timeout

    @overrides
    def extract(self, sentences: Sequence[str]) -> list[list[OpenTriple]]:
        batches = constrained_batches(sentences, _CHARACTERS_PER_REQUEST, strict=False)
        return [triples for batch in batches for triples in self._extract_batch(batch)]

    def _extract_batch(self, sentences: Sequence[str]) -> list[list[OpenTriple]]:
        text = "\n".join(sentence.translate(_LINE_BREAKS) for sentence in sentences)
        starts = [0, *accumulate(len(sentence) + 1 for sentence in sentences)]
        # Java counts UTF-16 units, of which an emoji has two.
        units = [0, *accumulate(1 + (ord(character) > 0xFFFF) for character in text)]
        found: list[list[OpenTriple]] = [[] for _ in sentences]
        answer = self._annotate(text)
        try:
            for sentence in json.loads(answer, strict=False)["sentences"]:
                tokens = [
                    Span(*(bisect_left(units, t[f"characterOffset{e}"]) for e in ("Begin", "End")))
                    for t in sentence["tokens"]
                ]
                for given in sentence["openie"]:
                    triple = _triple(given, tokens, text)
                    index = bisect_right(starts, triple.subject_span.start) - 1
                    found[index].append(triple.shifted(-starts[index]))
        except (ValueError, LookupError, TypeError) as error:
            raise OSError(f"{self._url} did not answer with CoreNLP's JSON ({error!r})") from None
        return found

    def _annotate(self, text: str) -> bytes:
        properties = {
            "annotators": "tokenize,ssplit,pos,lemma,depparse,natlog,openie",
            "ssplit.eolonly": "true",
            "outputFormat": "json",
            "timeout": str(math.ceil(1000 * self._timeout)),  # Or it stops after 15 seconds.
        }
        try:
            response = requests.post(
                self._url,
                params={"properties": json.dumps(properties)},
                data=text.encode(),
                headers={"Content-Type": "text/plain; charset=utf-8"},
                timeout=self._timeout,
                allow_redirects=False,
            )
        except requests.Timeout:
            raise OSError(
                f"the CoreNLP server at {self._url} did not answer in {self._timeout:g} seconds"
            ) from None
        except requests.RequestException as error:
            raise OSError(
                f"cannot reach a CoreNLP server at {self._url} ({type(error).__name__})"
            ) from None
        if response.status_code != requests.codes.ok:
            raise OSError(
                f"the CoreNLP server at {self._url} answered {response.status_code}: "
                f"{response.text[:200]!r}"
            )
        return response.content


def _triple(given: dict[str, Any], tokens: list[Span], text: str) -> OpenTriple:
    subject, relation, object_ = (
        [index for index in range(*given[f"{slot}Span"]) if 0 <= index < len(tokens)]
        for slot in ("subject", "relation", "object")
    )
    if not subject or not object_:
        raise ValueError("a subject or an object has no words")
    # CoreNLP gives even an implied relation a span: outside the sentence, or on other words.
    words = given["relation"].casefold().split()
    relation = [
        index
        for index in relation
        if relation not in (subject, object_) and text[slice(*tokens[index])].casefold() in words
    ]

    def span(indexes: list[int]) -> Span:
        return Span(tokens[indexes[0]].start, tokens[indexes[-1]].end)

    slots = given["subject"], given["relation"], given["object"]
    return OpenTriple(*slots, span(subject), span(relation) if relation else None, span(object_))
