"""Queens with rules: settle the few pieces that the rules speak of, patch in the rest, and mend."""

from __future__ import annotations

import random
from functools import cached_property
from typing import TYPE_CHECKING

from cpknight.boards import Cell
from cpknight.core.clock import paced
from cpknight.core.options import Options
from cpknight.core.race import GaveUp, Steps
from cpknight.core.result import Result, Status
from cpknight.cpsat.constraints import Linear, Values
from cpknight.cpsat.reading import Reading
from cpknight.cpsat.structure import Answer, Structure
from cpknight.cpsat.windows import Windows
from cpknight.queens.patch import can_patch, patch_queens
from cpknight.queens.problem import Queens
from cpknight.queens.reasons import refute_at_a_glance

if TYPE_CHECKING:
    from cpknight.queens.builder import QueensBuilder

MOST_SETTLED_FIRST = 300  # Rows. Their model alone must be small, and leave most of the board free.
MOST_PARTNERS = 4


class QueensStructure(Structure):
    def __init__(self, model: QueensBuilder, reading: Reading, options: Options) -> None:
        self._model, self._reading, self._options = model, reading, options
        self._cells = {
            queen.index: cell for cell, queen in model._queens.items() if not reading.is_constant(queen.index)
        }
        self._rows = {column.index: row for row, column in model._columns.items()}
        self.variables = self._rows if model._by_rows else self._cells

    def searches(self, windows: Windows) -> dict[str, Steps[Answer]]:
        return {"patch": self._by_patching(windows)}

    def _by_patching(self, windows: Windows) -> Steps[Answer]:
        problem = self._model.problem
        if (proof := refute_at_a_glance(problem)) is not None:
            return proof
        if not can_patch(problem):
            raise GaveUp
        settled = self._settled(windows)
        if settled is Status.INFEASIBLE:
            return Result(
                status=Status.INFEASIBLE,
                reason="a complete search found no placement that keeps all the rules",
            )
        known = settled if isinstance(settled, dict) else {}
        placement = patch_queens(self._with_givens(known), self._options, {})
        if problem.number not in ("max", len(placement.cells)):
            raise GaveUp
        return (
            yield from windows.mended(
                known | {v.index: int(value) for v, value in self._model._hints_from(placement)}
            )
        )

    def _settled(self, windows: Windows) -> dict[int, int] | Status:
        """Values for the rules' variables and the placed pieces that keep all the constraints among them."""
        model = self._model
        variables = {index: None for rule in paced(self._reading.rules) for index in rule.variables}
        variables |= {model._queens[cell].index: None for cell in model.problem.placed}
        if model._by_rows:
            variables |= {
                model._columns[self._cells[index][0]].index: None
                for index in variables
                if index in self._cells
            }
        count = sum(index in self.variables for index in variables)
        if count > min(MOST_SETTLED_FIRST, len(self.variables) // 2):
            return Status.UNKNOWN
        return windows.alone(variables)

    def _with_givens(self, known: dict[int, int]) -> Queens:
        problem = self._model.problem
        placed: list[Cell]
        empty: list[Cell]
        if self._model._by_rows:
            placed, empty = (
                [(self._rows[index], value) for index, value in known.items() if index in self._rows],
                [],
            )
        else:
            placed, empty = (
                [cell for index, cell in self._cells.items() if known.get(index) == value] for value in (1, 0)
            )
        if not known or (problem.number != "max" and len(placed) > problem.number):
            return problem
        narrowed = problem.with_arguments(placed=tuple(placed), blocked=(*problem.blocked, *empty))
        return narrowed if refute_at_a_glance(narrowed) is None else problem

    def window(self, values: Values, focus: list[int], size: int, chance: random.Random) -> list[int]:
        if self._model._by_rows:
            rows = [*focus, *chance.sample(list(self._rows), min(size // 2, len(self._rows)))]
            return rows + [partner for row in rows for partner in self._partners.get(row, ())]
        # Some pieces are lifted, with all that attack the focus. Any cell that is then safe may take one.
        pieces = [index for index in self._cells if values[index]]
        lifted = set(chance.sample(pieces, min(size // 4, len(pieces))))
        lifted.update(
            index for line in self._lines if not line.isdisjoint(focus) for index in line if values[index]
        )
        kept = set(pieces) - lifted
        attacked = kept.union(*(line for line in self._lines if not line.isdisjoint(kept)))
        return [index for index in self._cells if index not in attacked]

    @cached_property
    def _partners(self) -> dict[int, list[int]]:
        """The rows that an equation ties to each row, which can only move together."""
        partners: dict[int, list[int]] = {}
        for rule in paced(self._reading.rules):
            is_equation = isinstance(rule, Linear) and len(set(rule.domain)) == 1
            if is_equation and len(rule.variables) <= MOST_PARTNERS:
                for index in rule.variables:
                    partners.setdefault(index, []).extend(rule.variables)
        return partners

    @cached_property
    def _lines(self) -> list[set[int]]:
        rules = set(self._reading.rules)
        own = (each for each in paced(self._reading.constraints) if each not in rules)
        return [set(line.variables) for line in own if isinstance(line, Linear) and line.domain == [0, 1]]
