"""Queens row by row: put one on the first safe cell, and take her back when a later row has none."""

from collections.abc import Iterator

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.queens.base import QueensProblem
from cpknight.queens.baselines.rows import Rows
from cpknight.queens.packing import Packing
from cpknight.queens.solution import Placement
from cpknight.solving.baseline import Baseline, Work


class Backtracking(Baseline[Packing, Placement]):
    name = "backtracking"
    is_complete = True

    def answers(self, packing: Packing, work: Work[Placement]) -> Iterator[Placement]:
        return _search(packing.problem, work)

    def failure(self, packing: Packing, work: Work[Placement], node_word: str) -> str:
        return f"a complete search found no placement in {work.steps:,} steps"


def _search(problem: QueensProblem, work: Work[Placement]) -> Iterator[Placement]:
    rows, queens, number = Rows(problem), work.trail, int(problem.number)
    attacked = np.zeros(rows.line_count, dtype=bool)
    for cell in paced(rows.placed):
        if attacked[lines := rows.lines_through(cell)].any():
            return
        attacked[lines] = True
        queens.append(cell)
    if len(queens) == number:
        yield rows.placement(queens)
        return

    untried = [_safe_cells(rows, 0, number - len(queens), attacked)]  # The choices left, for each queen.
    held: list[Ints] = []
    while untried:
        if len(held) == len(untried):
            attacked[held.pop()] = False
            queens.pop()
            work.backtracks += 1
        if (choice := next(untried[-1], None)) is None:
            untried.pop()
            continue
        rank, cell, lines = choice
        attacked[lines] = True
        held.append(lines)
        queens.append(cell)
        work.steps += 1
        check_time()
        if len(queens) == number:
            yield rows.placement(queens)
        else:
            untried.append(_safe_cells(rows, rank + 1, number - len(queens), attacked))


def _safe_cells(rows: Rows, first: int, needed: int, attacked: Bools) -> Iterator[tuple[int, int, Ints]]:
    """The choices for the next queen. She may pass over a row only if there are rows to spare."""
    for rank in range(first, len(rows.free) - needed + 1):
        row = rows[rows.free[rank]]
        for column in np.flatnonzero(~attacked[row.lines].any(axis=1)):
            yield rank, int(row.cells[column]), row.lines[column]
