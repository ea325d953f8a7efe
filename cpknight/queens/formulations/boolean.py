"""A Boolean for each cell, of which at most one is true on each line of attack."""

from collections import defaultdict

import numpy as np
from ortools.sat.python.cp_model import LinearExpr

from cpknight.boards.lines import lines_of_attack
from cpknight.core.clock import paced
from cpknight.cpsat.searches import Choice
from cpknight.queens.encoding import QueensEncoding
from cpknight.queens.formulations import by_rows
from cpknight.queens.formulations.lines import at_most_one_on_each


def state(queens: QueensEncoding) -> list[Choice]:
    problem, piece = queens.problem, queens.problem.piece
    queens.check_size(problem.size)
    stands = {cell: queens.queen(cell) for cell in paced(problem.place)}

    with queens.stating(f"no two {piece}s share a line of attack"):
        at_most_one_on_each(queens, lines_of_attack(problem.place, piece))

    if problem.number != "max":
        with queens.stating(f"there are as many {piece}s as asked for"):
            queens.cp.add(LinearExpr.sum(list(stands.values())) == problem.number)

    # A search chooses a cell in each row if each has one piece, and otherwise whether each cell has one.
    if by_rows(problem) is not None:
        return [np.array([queen.index, ~queen.index]) for queen in paced(stands.values())]
    rows = defaultdict(list)
    for (row, _), queen in stands.items():
        rows[row].append(queen.index)
    return list(map(np.array, rows.values()))
