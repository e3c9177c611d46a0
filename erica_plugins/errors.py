"""Errors in what users give us, and how commands report them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_problems: ContextVar[list[str] | None] = ContextVar("problems", default=None)


class InputError(ValueError):
    """Input that cannot be used. The message reads `file: record: field: problem`."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Puts `place` in front of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@contextmanager
def listing_problems() -> Iterator[list[str]]:
    """Gathers errors and does not raise them. Inside, each `recoverable` step goes on after one."""
    problems: list[str] = []
    token = _problems.set(problems)
    try:
        yield problems
    except InputError as error:
        problems.append(str(error))
    finally:
        _problems.reset(token)


@contextmanager
def recoverable() -> Iterator[None]:
    """A check whose failure does not hinder the next."""
    try:
        yield
    except InputError as error:
        if (problems := _problems.get()) is None:
            raise
        problems.append(str(error))


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    """Ends a command with a message and status 1. `ALLENNLP_DEBUG=1` keeps the traceback."""
    from allennlp.common.checks import ConfigurationError

    try:
        yield
    except (InputError, ConfigurationError, OSError) as error:
        if os.environ.get("ALLENNLP_DEBUG"):
            raise
        sys.exit(f"error: {error}")
