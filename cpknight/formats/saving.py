"""Write files: the suffix picks the format, and a file is written whole or not at all."""

import os
import shutil
import sys
import uuid
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from cpknight.boards import Board
from cpknight.core.errors import InputError, quote
from cpknight.core.problem import Problem
from cpknight.core.result import Result
from cpknight.formats.results import result_to_json
from cpknight.formats.source import FilePath, display_name
from cpknight.tours.files import tour_text

RESULT_SUFFIXES = (".json", ".txt", ".svg", ".html", ".tour")


def save(result: Result | Problem | Board, path: FilePath) -> None:
    """Write a result as .json, .txt, .svg, .html or .tour, or a board or a problem as .svg.

    >>> file = getfixture("tmp_path") / "result.json"
    >>> save(Result(status="unknown"), file)
    >>> file.read_text()[:33]
    '{"format": 1, "status": "unknown"'
    """
    if not isinstance(result, Result | Problem | Board):
        raise InputError(f"{quote(result)} cannot be saved; give a result, a problem or a board")
    suffix = check_output_path(path, RESULT_SUFFIXES if isinstance(result, Result) else [".svg"])
    if isinstance(result, Result) and suffix != ".svg":
        text = _result_text(result, suffix, Path(path).stem)
    else:
        from cpknight.drawing import draw

        text = str(draw(result))
    write_atomically(path, text.removesuffix("\n") + "\n")


def _result_text(result: Result, suffix: str, name: str) -> str:
    if suffix == ".json":
        return result_to_json(result)
    if suffix == ".tour":
        return tour_text(result, name)
    if suffix == ".txt":
        from cpknight.drawing.text import result_text

        return result_text(result, full=True)
    from cpknight.drawing.replay import replay_page

    return replay_page(result)


def check_output_path(path: FilePath, suffixes: Collection[str]) -> str:
    """Refuse a path that could not be saved to, before any long work. Gives its suffix in lower case.

    >>> check_output_path(getfixture("tmp_path") / "tour.SVG", RESULT_SUFFIXES)
    '.svg'
    """
    name = _name(path)
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        raise InputError(f"{name}: the suffix picks what is saved, and here it can be {', '.join(suffixes)}")
    _check_writable(path)
    return suffix


def write_atomically(path: FilePath, data: str | bytes) -> None:
    """Write a file beside `path` and rename it, so that a failure leaves what was there. Text is UTF-8.

    >>> file = getfixture("tmp_path") / "note.txt"
    >>> write_atomically(file, "whole")
    >>> file.read_text()
    'whole'
    """
    _check_writable(path)
    content = data.encode(errors="backslashreplace") if isinstance(data, str) else data
    try:
        if (descriptor := _standard_stream(path)) is not None:
            (sys.stdout if descriptor == 1 else sys.stderr).flush()
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(content)
        elif _is_device(path):
            Path(path).write_bytes(content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise InputError(f"{_name(path)}: cannot be written ({error.strerror or error})") from None


def _replace(target: Path, content: bytes) -> None:
    # Unlike tempfile's, a file opened in the ordinary way gets the user's usual permissions.
    temporary = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with temporary.open("xb") as stream:
            with suppress(OSError):  # There may be no earlier file, or no permissions on this disk.
                shutil.copymode(target, temporary)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def _check_writable(path: FilePath) -> None:
    name = _name(path)
    if "\0" in os.fspath(path):
        raise InputError(f"{name} is not a file's name")
    if os.path.isdir(path) or not os.path.basename(path):
        raise InputError(f"{name}: this is a directory, not a file")
    if _is_device(path) or _standard_stream(path) is not None:
        return
    folder = os.path.dirname(os.path.realpath(path))
    if not os.path.isdir(folder):
        raise InputError(f"{name}: there is no directory {display_name(folder)}")
    # A rename would get past a read-only file.
    if not all(os.access(place, os.W_OK) for place in (folder, path) if os.path.exists(place)):
        raise InputError(f"{name}: cannot be written (Permission denied)")


def _standard_stream(path: FilePath) -> int | None:
    """1 or 2 for a path such as /dev/stdout. Replacing the file behind it would lose what else is printed."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


def _is_device(path: FilePath) -> bool:
    """Whether it is a pipe, a terminal or the like, which can be written to but not replaced."""
    return os.path.exists(path) and not os.path.isfile(path)


def _name(path: FilePath) -> str:
    return "-" if path == "-" else display_name(path)
