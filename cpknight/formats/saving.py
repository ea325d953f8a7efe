"""A file is written whole or not at all."""

from __future__ import annotations

import os
import shutil
import sys
import uuid
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from cpknight.core.errors import InputError
from cpknight.formats.source import FilePath, display_name

MODEL_SUFFIX = ".pb.txt"


def check_output_path(path: FilePath, suffixes: Collection[str]) -> str:
    """Refuse a path that could not be saved to, before any long work. Gives its suffix in lower case."""
    name = name_of(path)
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
        raise InputError(f"{name_of(path)}: cannot be written ({error.strerror or error})") from None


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
    name = name_of(path)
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


def name_of(path: FilePath) -> str:
    return "-" if path == "-" else display_name(path)
