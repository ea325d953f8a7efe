"""Results as plain text, for `print(result)` and the command line."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

from cpknight.core.errors import InputError, quote
from cpknight.core.result import Result
from cpknight.drawing.view import view_of
from cpknight.drawing.writer import Writer


def result_text(result: Result, *, full: bool = False) -> str:
    """A headline, then the answer or why there is none. A large answer is summarised unless `full`.

    >>> import networkx as nx
    >>> from cpknight import HamiltonianCycle, Tour
    >>> triangle = HamiltonianCycle(nx.cycle_graph("abc"))
    >>> print(result_text(Result(status="feasible", problem=triangle, solution=Tour("a b c".split(), True))))
    feasible: Hamiltonian cycle of a graph of 3 nodes
    a b c a
    """
    view, writer = view_of(result.problem, result.solution), Writer(full)
    lines = [view.headline(result), *view.findings(result)]
    if steps := view.explanation_text(result):
        lines += [
            f"{view.conclusion(result)}:",
            *(f"  {number}. {step}" for number, step in enumerate(steps, 1)),
        ]
    shown = result.partial if result.solution is None else result.solution
    if isinstance(shown, view.solution_type):
        lines.append(view.solution_text(shown, writer))
    elif is_dataclass(shown):  # A built-in solution, loaded without the board that it was on.
        lines.append(writer.values(vars(shown)))
    written = shown if isinstance(shown, Mapping) else {}
    lines.append(writer.values({name: value for name, value in result.values.items() if name not in written}))
    return "\n".join(filter(None, [*lines, writer.note]))


def solution_text(problem: Any, solution: Any) -> str:
    """A solution alone and in full, as one of a list.

    >>> from cpknight import Placement, Queens
    >>> print(solution_text(Queens(4), Placement(["b4", "d3", "a2", "c1"])))
    4  . Q . .
    3  . . . Q
    2  Q . . .
    1  . . Q .
       a b c d
    """
    view = view_of(problem, solution)
    if not isinstance(solution, view.solution_type):
        raise InputError(f"{quote(solution)} is not a {view.solution_type.__name__}")
    return view.solution_text(solution, Writer(full=True))
