"""Wikidata's JSON dump: an array with one entity on each line, or the same lines with no array."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from erica_plugins.errors import InputError, located
from erica_plugins.files import StrPath, open_text
from erica_plugins.knowledge.kb.rows import EntityName, Kind, RelationName, Row, Triple
from erica_plugins.text.segmentation import check_text

MAX_LINE = 100_000_000

# Wikidata keeps a name that is the same in many languages under this code alone.
_ANY_LANGUAGE = "mul"


class WikidataReader:
    """Reads names and item-valued claims. `skipped` counts what it left out, by cause."""

    def __init__(
        self, language: str = "en", wikipedia_only: bool = False, allow_cut_off: bool = False
    ) -> None:
        self._languages = (language, _ANY_LANGUAGE)
        self._site = language.replace("-", "_") + "wiki"
        self._wikipedia_only = wikipedia_only
        self._allow_cut_off = allow_cut_off
        self.skipped: Counter[str] = Counter()

    def read(self, path: StrPath) -> Iterator[Row]:
        try:
            for number, entity in _entities(path):
                with located(f"{path}: line {number}"):
                    yield from self._checked_rows(entity)
        except _CutOffError as error:
            if not self._allow_cut_off:
                raise InputError(
                    f"{path}: the dump is cut off after line {error}; download it again, or "
                    "give --allow-cut-off to use the entities before the cut"
                ) from None
            self.skipped["ends_of_cut_off_dumps"] += 1

    def _checked_rows(self, entity: Any) -> list[Row]:
        # A schema for every claim would cost several times as much as reading the dump.
        try:
            rows = list(self._rows(entity))
            check_text("".join(cell for row in rows for cell in row))
        except KeyError as error:
            raise InputError(f"not a Wikidata entity: the key {error} is missing") from None
        except (TypeError, AttributeError) as error:
            raise InputError(f"not a Wikidata entity: a value has another type ({error})") from None
        return rows

    def _rows(self, entity: Any) -> Iterator[Row]:
        if entity["type"] == "property":
            yield from self._names(entity, RelationName)
        elif entity["type"] != "item":
            self.skipped["entities_of_other_types"] += 1
        elif (page := _mapping(entity, "sitelinks").get(self._site)) or not self._wikipedia_only:
            if page:
                yield EntityName(entity["id"], Kind.TITLE, page["title"])
            yield from self._names(entity, EntityName)
            yield from self._triples(entity)
        else:
            self.skipped["items_without_a_page"] += 1

    def _names(self, entity: Any, row: type[EntityName | RelationName]) -> Iterator[Row]:
        labels, aliases = _mapping(entity, "labels"), _mapping(entity, "aliases")
        if label := next(filter(None, map(labels.get, self._languages)), None):
            yield row(entity["id"], Kind.LABEL, label["value"])
        for language in self._languages:
            for alias in aliases.get(language, ()):
                yield row(entity["id"], Kind.ALIAS, alias["value"])

    def _triples(self, item: Any) -> Iterator[Triple]:
        for relation, claims in _mapping(item, "claims").items():
            for claim in claims:
                snak = claim["mainsnak"]
                if claim.get("rank") == "deprecated":
                    self.skipped["deprecated_claims"] += 1
                elif snak["snaktype"] != "value" or "datavalue" not in snak:
                    self.skipped["claims_with_no_value"] += 1
                elif tail := _item_id(snak["datavalue"]):
                    yield Triple(item["id"], relation, tail)
                else:
                    self.skipped["claims_whose_value_is_no_item"] += 1


class _CutOffError(Exception):
    """Its argument is the last whole line."""


def _entities(path: StrPath) -> Iterator[tuple[int, Any]]:
    array_is_open = False
    number = 0
    with open_text(path) as file:
        try:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE), ""), 1):
                if len(line) == MAX_LINE:
                    raise InputError(
                        f"{path}: line {number}: has over {MAX_LINE:,} characters; "
                        "a dump has one entity a line"
                    )
                content = line.strip().removesuffix(",")
                if content in ("[", "]"):
                    array_is_open = content == "["
                elif content:
                    yield number, _decode(content, path, number, line.endswith("\n"))
        except EOFError:
            raise _CutOffError(number) from None
    if array_is_open:
        raise _CutOffError(number)


def _decode(content: str, path: StrPath, number: int, line_is_whole: bool) -> Any:
    try:
        if content.startswith("{"):
            return json.loads(content)
        problem = f"it starts with {content[:20]!r}"
    except (ValueError, RecursionError) as error:
        if not line_is_whole:
            raise _CutOffError(number - 1) from None
        problem = getattr(error, "msg", "it nests too deeply or has too long a number")
    raise InputError(f"{path}: line {number}: expected one whole JSON entity a line ({problem})")


def _mapping(entity: Any, key: str) -> dict[str, Any]:
    # Some dumps write an empty object as [].
    return entity.get(key) or {}


def _item_id(datavalue: Any) -> str | None:
    value = datavalue["value"]
    if datavalue["type"] != "wikibase-entityid" or value["entity-type"] != "item":
        return None
    # Old dumps have only the number.
    return value.get("id") or f"Q{value['numeric-id']}"
