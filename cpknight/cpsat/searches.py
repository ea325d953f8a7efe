"""Named orders in which to search, on a formulation's own variables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Ints

T = TypeVar("T")

# One decision: the value of an integer, or which one of some literals, given as indices, is true.
Choice: TypeAlias = IntVar | Ints


def add_search(cp: CpModel, choices: Sequence[Choice], search: str) -> None:
    """It takes the place of any decision strategy that the model has."""
    cp.proto.search_strategy.clear()
    options = [_options(cp, choice) for choice in paced(choices)]
    if search == "middle-out":
        options = list(map(_middle_out, _middle_out(options)))
    if search == "first-fail":
        cp.add_decision_strategy(
            _gauges(cp, options), cp_model.CHOOSE_MIN_DOMAIN_SIZE, cp_model.SELECT_MIN_VALUE
        )
    literals = [literal for each in options for literal in each]
    cp.add_decision_strategy(literals, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)


def _options(cp: CpModel, choice: Choice) -> list[Any]:
    """A literal for each, in order."""
    if not isinstance(choice, IntVar):
        variables = [IntVar(cp.proto, max(literal, ~literal)) for literal in choice.tolist()]
        return [each if literal >= 0 else ~each for each, literal in zip(variables, choice, strict=True)]
    choice = IntVar(cp.proto, choice.index)  # It may have been made for the model of which this is a copy.
    ends, options = choice.domain.flattened_intervals(), []
    for low, high in zip(ends[::2], ends[1::2], strict=True):
        for value in range(low, high + 1):
            options.append(cp.new_bool_var(""))
            cp.add(choice == value).only_enforce_if(options[-1])
            cp.add(choice != value).only_enforce_if(~options[-1])
    return options


def _middle_out(items: list[T]) -> list[T]:
    """Of two that are as near the middle, the earlier comes first."""
    return [
        items[place] for place in sorted(range(len(items)), key=lambda place: abs(2 * place + 1 - len(items)))
    ]


def _gauges(cp: CpModel, options: list[list[Any]]) -> list[IntVar]:
    """For each choice, the rank of the option taken, with bounds that show how many options are left.

    CP-SAT measures a domain by its two ends, and so is blind to holes. Each rank is therefore copied to a
    variable whose upper end is raised by a large amount for each further option. That amount grows a little
    from one choice to the next, so that ties go to the first.
    """
    most, gauges = max(map(len, options), default=0), []
    for number, literals in paced(enumerate(options)):
        amount, rank = most * (most * len(options) + number), cp.new_int_var(0, most, "")
        for place, literal in enumerate(literals):
            cp.add(rank == place).only_enforce_if(literal)
            cp.add(rank != place).only_enforce_if(~literal)
        cp.add(rank < len(literals))
        gauges.append(cp.new_int_var(0, most * amount, ""))
        cp.add(gauges[-1] >= rank)
        cp.add(gauges[-1] <= rank + amount * (LinearExpr.sum(literals) - 1))
    return gauges
