"""The ways to state one problem as a model, by name. Listing them loads no solver."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from cpknight.core.errors import InputError, NotApplicable, quote


class Formulation(NamedTuple):
    """Its `module` has a function `state(encoding)`, which adds the constraints and returns the choices."""

    module: str
    refusal: Callable[[Any], str | None] = lambda problem: None  # Why it cannot state a problem, if so.

    def state(self, encoding: Any) -> Any:
        return import_module(self.module).state(encoding)


def chosen(formulations: Mapping[str, Formulation], problem: Any, name: Any) -> str:
    """The name, once it is seen to apply; for None, the first that does."""
    able = [each for each, formulation in formulations.items() if formulation.refusal(problem) is None]
    if name is None:
        return able[0]
    if not isinstance(name, str):
        raise InputError(f"{quote(name)} is not the name of a formulation; choose from {', '.join(able)}")
    if name not in able:
        why = formulations[name].refusal(problem) if name in formulations else "is not one of this problem's"
        raise NotApplicable(
            f"the formulation {quote(name)} {why}; "
            f"for the {problem.description}, choose from {', '.join(able)}"
        )
    return name
