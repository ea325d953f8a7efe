"""The base of every problem, the user's own included."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from cpknight.core.display import shown
from cpknight.core.errors import InputError, InvalidSolution, quote
from cpknight.core.words import one_line


@runtime_checkable
class AnyModel(Protocol):
    """A `Model` or a builder. They are built on problems, so this is all that a problem knows of them."""

    def freeze(self) -> Any:
        """A `FrozenModel` of the model as it stands."""

    def keeping(self, rules: Collection[str]) -> Any:
        """A copy with only these of its named rules."""

    def checked(self, solution: Any) -> Any:
        """The solution as the model would give it, or else `InvalidSolution`."""


class Problem:
    """The base for a problem of your own. State it in `model()`; solving, counting and the rest follow.

    The problem may also have `check(solution)`, which returns False or raises for a wrong solution, a
    `picture(solution)`, which returns `draw(...)`, a `description` for people, and an int `size` for plots.

    >>> from dataclasses import dataclass
    >>> from cpknight import Model, count
    >>> @dataclass(frozen=True)
    ... class Change(Problem):
    ...     cents: int
    ...
    ...     def model(self):
    ...         model = Model()
    ...         coins = {value: model.cp.new_int_var(0, self.cents, f"{value}s") for value in (5, 10, 25)}
    ...         model.cp.add(sum(value * number for value, number in coins.items()) == self.cents)
    ...         model.track("coins", coins)
    ...         return model
    >>> count(Change(30))
    5
    """

    def model(self) -> AnyModel:
        """A fresh model of this problem: a `Model` with tracked variables, or a builder."""
        raise InputError(f"{type(self).__name__} needs a method model(), which returns a Model or a builder")

    def verify(self, solution: Any) -> None:
        """Raise `InvalidSolution` unless this is a solution, or a certificate that there is none."""
        model = model_of(self)
        if isinstance(solution, Mapping) and (built_in := getattr(model, "problem", None)) is not None:
            built_in.verify(solution)  # If a builder's problem has no solution, no rule can give it one.
        else:
            ask_own_check(self, model.checked(solution))

    def _repr_svg_(self) -> str | None:
        return shown(self, "notebook_svg") if has_own_picture(self) else None


@dataclass(frozen=True)
class Described(Problem):
    """What a user's problem is loaded as, since making the real one would run code."""

    description: str

    def model(self) -> AnyModel:
        raise InputError(f"a saved file has no model of {quote(self.description)}")


def description_of(problem: Any) -> str:
    """A user's problem may have a `description`. Failing that it is known by its repr, or by its class."""
    if isinstance(description := getattr(problem, "description", None), str):
        return description
    return type(problem).__name__ if " object at 0x" in repr(problem) else one_line(repr(problem))[:200]


def model_of(problem: Problem) -> AnyModel:
    model = problem.model()
    if not isinstance(model, AnyModel):
        raise InputError(
            f"{type(problem).__name__}.model() must return a Model or a builder, not {quote(model)}"
        )
    return model


def has_own_check(problem: object) -> bool:
    return isinstance(problem, Problem) and callable(getattr(problem, "check", None))


def has_own_picture(problem: object) -> bool:
    return isinstance(problem, Problem) and callable(getattr(problem, "picture", None))


def ask_own_check(problem: Any, solution: Any) -> None:
    """Raise `InvalidSolution` if a user's problem has a `check` that refuses the solution."""
    if not has_own_check(problem):
        return
    name = f"{type(problem).__name__}.check"
    try:
        verdict = problem.check(solution)
    except (AssertionError, ValueError) as error:
        raise InvalidSolution(f"{name} refuses the solution: {error}".removesuffix(": ")) from error
    if verdict is not None and not verdict:
        raise InvalidSolution(f"{name} refuses the solution")
