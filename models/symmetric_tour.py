"""A symmetric tour.

Draw a closed knight's tour as lines between the squares. Find one whose drawing looks the same after the
board is given a half turn, or a quarter turn.
"""

import cpknight as ck

Cell = tuple[int, int]


def symmetric_tour(n: int, *, quarter_turn: bool = False) -> ck.CircuitModel:
    def turned(cell: Cell) -> Cell:
        row, column = cell
        return (column, n - 1 - row) if quarter_turn else (n - 1 - row, n - 1 - column)

    # The knight makes a closed tour.
    problem = ck.KnightTour(n, closed=True)
    model = ck.CircuitModel(problem)

    # It makes a move exactly when it makes the turned copy of that move.
    for u, v in problem.graph.edges:
        model.cp.add(model.edge(u, v) == model.edge(turned(u), turned(v)))
    return model


if __name__ == "__main__":
    print(symmetric_tour(10, quarter_turn=True).solve())
    print("6x6 has", symmetric_tour(6).count(), "tours with a half turn")
    print("6x6 has", symmetric_tour(6, quarter_turn=True).count(), "tours with a quarter turn")
