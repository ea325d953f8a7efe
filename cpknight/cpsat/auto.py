"""`auto` for a model."""

from collections.abc import Iterator
from typing import Any

from cpknight.core.options import Options
from cpknight.core.result import Result
from cpknight.cpsat.snapshot import Snapshot


def search(model: Any, options: Options) -> Result:
    return Snapshot(model, options).best()


def results(model: Any, options: Options) -> Iterator[Result]:
    return Snapshot(model, options).results()


def as_a_problem(model: Any) -> Any:
    return model.problem if hasattr(model, "problem") and model._is_plain() else None
