"""A brief search on sets of bits, which settles a tiny board before a larger method could get going."""

from cpknight.core.outcomes import GaveUp, Refuted
from cpknight.core.tiny import STEPS, members, random_ranks, spend
from cpknight.queens.base import QueensProblem
from cpknight.queens.baselines.rows import Rows
from cpknight.queens.solution import Placement

MOST_CELLS = 100


def find_placement(problem: QueensProblem, seed: int) -> Placement | Refuted:
    """Raises `GaveUp` unless the search is brief. The placed pieces must be at peace."""
    if problem.size > MOST_CELLS or problem.number == "max":
        raise GaveUp
    rows, steps = Rows(problem), iter(range(STEPS))
    tie_breaks = random_ranks(problem.size, seed)
    free_rows = [rows[row] for row in rows.free]
    lines_of = {cell: rows.lines_through(cell).tolist() for cell in rows.placed}
    for row in free_rows:
        lines_of.update(zip(row.cells.tolist(), row.lines.tolist(), strict=True))
    cells_on = [0] * rows.line_count
    for cell, lines in lines_of.items():
        for line in lines:
            cells_on[line] |= 1 << cell

    def beside(cell: int, choices: list[int]) -> list[int]:
        """What is left of each row once `cell` is taken."""
        attacked = 0
        for line in lines_of[cell]:
            attacked |= cells_on[line]
        return [left for row in choices if (left := row & ~attacked)]

    def place(needed: int, choices: list[int]) -> list[int] | None:
        choices = sorted(choices, key=int.bit_count, reverse=True)
        while 0 < needed <= len(choices):
            for cell in sorted(members(choices.pop()), key=tie_breaks.__getitem__):
                spend(steps)
                if (rest := place(needed - 1, beside(cell, choices))) is not None:
                    return [cell, *rest]
        return None if needed else []

    choices = [sum(1 << cell for cell in row.cells.tolist()) for row in free_rows]
    for cell in rows.placed:
        choices = beside(cell, choices)
    found = place(problem.number - len(rows.placed), choices)
    return Refuted() if found is None else rows.placement(rows.placed + found)
