"""The knight's tour.

A knight visits every square of a board exactly once. The tour is closed if one more move would bring
the knight back to where it began.
"""

import cpknight as ck


def knights_tour(board: ck.Board | int, *, closed: bool = False, start: str | None = None) -> ck.CircuitModel:
    # Each knight's move is made or not, and those made form one route through every square.
    return ck.CircuitModel(ck.KnightTour(board, closed=closed, start=start))


if __name__ == "__main__":
    print(knights_tour(8, closed=True, start="a1").solve())
    print("5x5 has", knights_tour(5, start="a1").count(), "tours from a corner")
