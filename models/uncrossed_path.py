"""The longest uncrossed knight's path.

Draw each of a knight's moves as a straight line between the centres of two squares. How many moves can it
make without visiting a square twice or crossing its own path?
"""

from itertools import combinations

import cpknight as ck

Cell = tuple[int, int]
Move = tuple[Cell, Cell]


def uncrossed_path(board: ck.Board | int) -> ck.CircuitModel:
    # The knight makes as many moves as it can, and visits no square twice.
    problem = ck.LongestPath(board)
    model = ck.CircuitModel(problem)

    # Of two moves that cross, it makes at most one.
    for first, second in combinations(problem.graph.edges, 2):
        if separates(first, second) and separates(second, first):
            model.cp.add_at_most_one(model.edge(*first), model.edge(*second))
    return model


def separates(line: Move, move: Move) -> bool:
    """Whether the ends of `move` lie on opposite sides of `line`, extended both ways."""
    (row, column), (end_row, end_column) = line
    one, other = ((end_row - row) * (c - column) - (end_column - column) * (r - row) for r, c in move)
    return one * other < 0


if __name__ == "__main__":
    # A linear relaxation knows little about crossings, so the proof is quicker without one.
    print(uncrossed_path(5).solve(workers=1, params={"linearization_level": 0}))
