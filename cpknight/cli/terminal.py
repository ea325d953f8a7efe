"""Standard output, standard error and the exit status."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import TextIO

from cpknight.core.errors import InputError
from cpknight.core.words import one_line


class ExitStatus(IntEnum):
    ANSWERED = 0
    CHECK_FAILED = 1
    BAD_INPUT = 2
    IMPOSSIBLE = 3
    UNDECIDED = 4
    INTERRUPTED = 130


def tolerate_any_text() -> None:
    """Spell out the characters that the terminal's encoding lacks, rather than fail on them."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


_held_remarks: list[str] = []


@contextmanager
def holding_remarks() -> Iterator[None]:
    """Bad input gets one line only, so the remarks that are still held when an error comes are dropped."""
    try:
        yield
    except Exception:
        _held_remarks.clear()
        raise
    finally:
        _release_remarks()


def remark(message: str) -> None:
    """A line for standard error, held until the first answer shows that the input is sound."""
    _held_remarks.append(message)


def _release_remarks() -> None:
    while _held_remarks:
        complain(_held_remarks.pop(0))


def say(text: str) -> bool:
    """Print an answer. False if the reader has left, as `head` does."""
    _release_remarks()
    try:
        print(text, flush=True)
    except OSError as error:
        _abandon(sys.stdout)
        # Windows reports a closed pipe as an invalid argument.
        if isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL):
            return False
        raise InputError(f"standard output cannot be written ({error.strerror})") from None
    return True


def complain(message: str) -> None:
    """Print one line on standard error."""
    try:
        if sys.stderr is not None:
            print(f"cpknight: {one_line(message)}", file=sys.stderr, flush=True)
    except OSError:
        _abandon(sys.stderr)


def _abandon(stream: TextIO) -> None:
    """Python flushes the stream again as it exits, and would print the same failure."""
    with suppress(OSError), open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
