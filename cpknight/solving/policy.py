"""The words in which a puzzle says which engines run, in which order, and on what."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from cpknight.core.options import Options
from cpknight.graphs.adjacency import Ints
from cpknight.solving.engine import Engine


class InTurn:
    """Each plan runs until it gives up, and then the next does."""

    def __init__(self, *plans: Plan) -> None:
        self.plans = plans
        self.engines = list(map(engines_of, plans))  # So that the driver can pass over a whole plan.


class Race:
    """The plans take turns, and each gets an equal share of the work."""

    def __init__(self, *plans: Plan) -> None:
        self.plans = plans


@dataclass(frozen=True)
class When:
    """The plan runs only if the compiled form meets the condition."""

    condition: Callable[[Any], bool]
    plan: Plan


@dataclass(frozen=True)
class Repaired:
    """If the engine's answer breaks rules that it overlooked, large neighbourhood search repairs it."""

    engine: Engine[Any, Any]


@dataclass(frozen=True)
class Favoured:
    """In a race the plan gets `share` times the work of a rival, until it has done so much `work`."""

    plan: Plan
    share: float
    work: float


Plan: TypeAlias = Engine[Any, Any] | InTurn | Race | When | Repaired | Favoured


def engines_of(plan: Plan) -> list[Engine[Any, Any]]:
    if isinstance(plan, InTurn | Race):
        return [engine for member in plan.plans for engine in engines_of(member)]
    if isinstance(plan, When | Favoured):
        return engines_of(plan.plan)
    return [plan.engine if isinstance(plan, Repaired) else plan]


# How many solutions a symmetry leaves unchanged. It is given as each node's image, or None for the identity.
CountFixed: TypeAlias = Callable[[Ints | None], int]


@dataclass(frozen=True)
class Policy:
    """How one named strategy solves, lists and counts."""

    plan: Plan
    # They are tried in turn until one finishes the list.
    listers: tuple[Engine[Any, Any], ...] = ()
    # Counts the solutions of a compiled form without listing them, or raises `NotApplicable`.
    counter: Callable[[Any, Options], CountFixed] | None = None
    # What the strategy cannot do that a problem needs, if anything.
    refusal: Callable[[Any], str | None] = lambda problem: None
    # Whether it can keep the constraints and the variables that a user adds to a model.
    takes_any_rule: bool = False
    # Whether a hint that is a whole solution is its first incumbent.
    takes_hints: bool = False
    # Whether `infeasible` is followed by a search for the rules that clash.
    finds_conflicts: bool = False
    # Whether a list begins with the plan's solutions, as the listers can be slow to find their first.
    lists_by_solving: bool = False
    # Whether the engines need the compiled form, and not just the model.
    compiles: bool = True
    # For a builder's model: the formulation that it is given, and the named search.
    formulation: str | None = None
    search: str | None = None
