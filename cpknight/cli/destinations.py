"""The files that a command writes, checked before it starts any work."""

import os
from argparse import Namespace
from collections.abc import Collection
from contextlib import suppress

from cpknight.cli.commands import input_files
from cpknight.comparison.runs_file import refuse_to_replace_runs
from cpknight.core.errors import InputError
from cpknight.formats.saving import check_output_path


def check_destination(path: str, suffixes: Collection[str], arguments: Namespace) -> str:
    """Refuse a path that cannot be written, or whose file must not be lost. Gives its suffix."""
    if _is_standard_input(path) or any(is_same_file(path, file) for file in input_files(arguments)):
        raise InputError(f"{path}: this file is the input, and would be overwritten; choose another name")
    suffix = check_output_path(path, suffixes)
    refuse_to_replace_runs(path)
    return suffix


def is_same_file(one: str, other: str) -> bool:
    with suppress(OSError):
        return os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)


def _is_standard_input(path: str) -> bool:
    with suppress(OSError):
        return os.path.isfile(path) and os.path.samestat(os.stat(path), os.fstat(0))
    return False
