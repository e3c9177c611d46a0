"""JSON records: reading them from files with their places, and checking their fields."""

import json
import re
import reprlib
from collections.abc import Iterator
from itertools import chain
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from erica_plugins.errors import InputError, recoverable
from erica_plugins.files import StrPath, open_text

_JSON_START = re.compile(r'\s*(\{\s*(["}]|$)|\[\s*([{\]]|$))')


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
    lines = ((number, line) for number, line in enumerate(file, 1) if not line.isspace())
    number, first = next(lines, (0, ""))
    if first.lstrip().startswith("[") or first.strip() == "{":
        value = decode_json(first + "".join(file), path, number)
        for index, record in enumerate(value if isinstance(value, list) else [value], 1):
            yield place_of(f"{path}: record {index}", record), record
    elif first:
        for line_number, line in chain([(number, first)], lines):
            record = decode_json(line.rstrip(), path, line_number)
            yield place_of(f"{path}: line {line_number}", record), record


def peek_json(file: Iterator[str]) -> tuple[bool, Iterator[str]]:
    """Whether the file starts with a JSON record or an array of them, and all its lines."""
    seen = []
    for line in file:
        seen.append(line)
        if not line.isspace():
            break
    return bool(_JSON_START.match("".join(seen))), chain(seen, file)


def decode_json(text: str, path: StrPath, first_line: int) -> Any:
    try:
        return json.loads(text, parse_float=_number)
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
