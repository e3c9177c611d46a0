"""JSON records: reading them from files with their places, and checking their fields."""

import json
import re
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice, tee
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from erica_plugins.errors import InputError, recoverable
from erica_plugins.files import StrPath, open_text

_JSON_START = re.compile(r'\s*(\{\s*(["}]|$)|\[\s*([{\]]|$))')
_NOT_SPACE = re.compile(r"\S")


class Record(BaseModel):
    """A schema that converts nothing, and ignores keys that it does not know."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_other_letter_case(cls, value: Any) -> Any:
        if isinstance(value, dict):
            for key in value.keys() - cls.model_fields.keys():
                for field in cls.model_fields:
                    if str(key).strip().lower() == field.lower():
                        raise ValueError(f"the key {key!r} must be spelt {field!r}")
        return value

    @classmethod
    def parse(cls, value: object) -> Self:
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            *earlier, last = map(_describe, error.errors())
        for problem in earlier:
            with recoverable():
                raise InputError(problem)
        raise InputError(last)


def _describe(error: Any) -> str:
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"])
    if error["type"] == "missing":
        problem = "is missing"
    elif error["type"] == "extra_forbidden":
        problem = "is not a key that is known here"
    elif error["type"] == "value_error":
        problem = str(error["ctx"]["error"])
    else:
        expected = "a JSON object" if error["type"] == "model_type" else None
        problem = f"expected {expected}" if expected else error["msg"].removeprefix("Input ")
        problem += f", got {reprlib.repr(error['input'])}"
    return f"{path.lstrip('.')}: {problem}" if path else problem


def read_records(path: StrPath) -> Iterator[tuple[str, Any]]:
    """Yields each record of a JSON array or of JSON lines, after its place for messages."""
    with open_text(path) as file:
        yield from parse_records(path, file)


def read_json(path: StrPath) -> Any:
    with open_text(path) as file:
        return decode_json(file.read(), path, 1)


def parse_records(path: StrPath, file: Iterator[str]) -> Iterator[tuple[str, Any]]:
    """As `read_records`, from the lines of a file that is open."""
    is_lines, lines = peek_json_lines(file)
    if not is_lines:
        values = _decode_all("".join(lines), path)
        records = chain.from_iterable(v if isinstance(v, list) else [v] for v in values)
        for index, record in enumerate(records, 1):
            yield place_of(f"{path}: record {index}", record), record
        return
    for number, line in enumerate(lines, 1):
        if not line.isspace():
            record = decode_json(line.rstrip(), path, number)
            yield place_of(f"{path}: line {number}", record), record


def peek_json_lines(file: Iterator[str]) -> tuple[bool, Iterator[str]]:
    """Whether each line is a record, as against an array or indented objects, and all the lines."""
    ahead, lines = tee(file)
    filled = (line for line in ahead if not line.isspace())
    first = next(filled, "").strip()
    if first.startswith("[") or first == "{":
        return False, lines
    if not first.startswith("{") or _error_position(first) != len(first):
        return True, lines
    # The first line is unfinished: either it goes on, or it is one bad record among good ones.
    following = list(islice(filled, 2))
    start = "".join([first, *following]).strip()
    is_among_records = "".join(following).startswith("{")
    return is_among_records and _error_position(start) not in (None, len(start)), lines


def _error_position(text: str) -> int | None:
    try:
        json.loads(text)
    except (RecursionError, ValueError) as error:
        return getattr(error, "pos", 0)
    return None


def peek_json(file: Iterator[str]) -> tuple[bool, Iterator[str]]:
    """Whether the file starts with a JSON record or an array of them, and all its lines."""
    seen = []
    for line in file:
        seen.append(line)
        if not line.isspace():
            break
    return bool(_JSON_START.match("".join(seen))), chain(seen, file)


def decode_json(text: str, path: StrPath, first_line: int) -> Any:
    with _decoding(path, first_line):
        return json.loads(text, parse_float=_number)


def _decode_all(text: str, path: StrPath) -> Iterator[Any]:
    """Tools such as jq write one indented object after another."""
    decoder, position = json.JSONDecoder(parse_float=_number), 0
    while start := _NOT_SPACE.search(text, position):
        with _decoding(path, 1):
            value, position = decoder.raw_decode(text, start.start())
        yield value


@contextmanager
def _decoding(path: StrPath, first_line: int) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(
            f"{path}: line {line}, column {error.colno}: not valid JSON ({error.msg})"
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{path}: line {first_line}: the JSON nests too deeply or has too long a number"
        ) from None


def _number(text: str) -> float:
    """Data frames write the index 3 as 3.0."""
    return int(text[:-2]) if text.endswith(".0") else float(text)


def place_of(position: str, record: object) -> str:
    name = record.get("title", record.get("id")) if isinstance(record, dict) else None
    return f"{position} ({str(name)[:80]!r})" if isinstance(name, str | int) else position
