"""Write files: the suffix picks the format, and a file is written whole or not at all."""

from __future__ import annotations

import os
import shutil
import sys
import uuid
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cpknight.boards import Board
from cpknight.core.errors import InputError, quote
from cpknight.core.problem import Problem, PuzzleProblem
from cpknight.core.result import Result
from cpknight.formats.results import problem_to_json, result_to_json
from cpknight.formats.source import FilePath, display_name
from cpknight.refutation.files import cnf_text, drat_text

if TYPE_CHECKING:
    from cpknight.cpsat.model import Model

MODEL_SUFFIX = ".pb.txt"
PROOF_SUFFIXES = (".cnf", ".drat")
RESULT_SUFFIXES = (".json", ".txt", ".svg", ".html", ".tour", *PROOF_SUFFIXES)


def save(item: Any, path: FilePath) -> None:
    """Write a result, an unsolved problem, a model or a board, in the form that the suffix picks."""
    writers = _writers(item, Path(_name(path)).stem)
    text = writers[check_output_path(path, writers)]()
    write_atomically(path, text.removesuffix("\n") + "\n")


def _writers(item: Any, name: str) -> dict[str, Callable[[], str]]:
    """For each suffix that the item can be saved under, what makes the file's text."""
    from cpknight.drawing import draw

    picture = {".svg": lambda: str(draw(item))}
    if isinstance(item, Board):
        return picture
    if isinstance(item, Result):
        return {suffix: partial(_result_text, item, suffix, name) for suffix in RESULT_SUFFIXES} | picture
    if isinstance(item, Problem):
        own = item.puzzle.problem_files if isinstance(item, PuzzleProblem) else {}
        return {
            ".json": partial(problem_to_json, item),
            **picture,
            **{suffix: partial(write, item, name) for suffix, write in own.items()},
            MODEL_SUFFIX: lambda: _model_text(item.model()),
        }
    from cpknight.cpsat.model import Model

    if isinstance(item, Model):
        return {MODEL_SUFFIX: partial(_model_text, item)}
    raise InputError(f"{quote(item)} cannot be saved; give a result, a problem, a model or a board")


def _result_text(result: Result, suffix: str, name: str) -> str:
    from cpknight.drawing.replay import replay_page
    from cpknight.drawing.text import result_text

    if suffix == ".json":
        return result_to_json(result)
    if suffix == ".txt":
        return result_text(result, full=True)
    if suffix == ".html":
        return replay_page(result)
    if suffix in PROOF_SUFFIXES:
        return cnf_text(result) if suffix == ".cnf" else drat_text(result)
    own = result.problem.puzzle.result_files if isinstance(result.problem, PuzzleProblem) else {}
    if suffix not in own:
        word = suffix.removeprefix(".")
        raise InputError(
            f"this {result.status} result has no {word} for a {suffix} file; .json keeps any result"
        )
    return own[suffix](result, name)


def _model_text(model: Model) -> str:
    """CP-SAT's own format: a CpModelProto as text."""
    return f"# proto-message: operations_research.sat.CpModelProto\n{model.cp.proto}"


def check_output_path(path: FilePath, suffixes: Collection[str]) -> str:
    """Refuse a path that could not be saved to, before any long work. Gives its suffix in lower case."""
    name = _name(path)
    suffix = Path(path).suffix.lower()
    if MODEL_SUFFIX in suffixes and Path(path).name.lower().endswith(MODEL_SUFFIX):
        suffix = MODEL_SUFFIX
    if suffix not in suffixes:
        raise InputError(f"{name}: the suffix picks what is saved, and here it can be {', '.join(suffixes)}")
    _check_writable(path)
    return suffix


def write_atomically(path: FilePath, data: str | bytes) -> None:
    """Write a file beside `path` and rename it, so that a failure leaves what was there. Text is UTF-8."""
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
