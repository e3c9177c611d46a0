"""Errors in what users give us, and how commands report them."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_problems: ContextVar[list[str] | None] = ContextVar("problems", default=None)

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# 128 and the signal's number.
_INTERRUPTED, _PIPE_CLOSED, _TERMINATED = 130, 141, 143


class InputError(ValueError):
    """Input that cannot be used. The message reads `file: record: field: problem`."""


class _FullDisk(OSError):
    def __str__(self) -> str:
        return f"{self.filename}: {self.strerror}"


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
def naming_full_disk(place: object) -> Iterator[None]:
    """A write that finds no room names no file, or only a draft. This names `place`."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM or isinstance(error, _FullDisk):
            raise
        raise _FullDisk(error.errno, error.strerror, str(place)) from None


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    """Ends a command with a message and status 1. `ALLENNLP_DEBUG=1` keeps the traceback.

    Ctrl-C, SIGTERM and a closed pipe end it with no message, and the status that a shell expects.
    """
    try:
        try:
            # Every file that the user names is written by `files.replacing`, which names it.
            with naming_full_disk("standard output or a temporary file"):
                yield
        finally:
            _flush_output()
    except (Exception, KeyboardInterrupt) as error:
        if os.environ.get("ALLENNLP_DEBUG") or (status := _exit_status(error)) is None:
            raise
        sys.exit(status)


def _flush_output() -> None:
    try:
        with naming_full_disk("standard output"):
            sys.stdout.flush()
    except OSError:
        # Python flushes again as it exits, and would report the error with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _exit_status(error: BaseException) -> int | str | None:
    if isinstance(error, KeyboardInterrupt):
        return _INTERRUPTED
    if isinstance(error, BrokenPipeError):
        return _PIPE_CLOSED
    if isinstance(error, InputError | OSError):
        return f"error: {error}"
    from allennlp.common.checks import ConfigurationError
    from allennlp.common.util import SigTermReceived

    if isinstance(error, SigTermReceived):
        return _TERMINATED
    return f"error: {error}" if isinstance(error, ConfigurationError) else None
