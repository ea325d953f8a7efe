"""The tour with the fewest turns.

A knight turns on a square unless it leaves in the same direction as it arrived. Find the closed tour that
turns least often. On the chessboard the best has 45 turns. The script takes another side as its argument.
"""

import sys
from itertools import combinations

import cpknight as ck


def fewest_turns(board: ck.Board | int, piece: ck.Piece = ck.KNIGHT) -> ck.CircuitModel:
    # The knight makes a closed tour.
    problem = ck.KnightTour(board, closed=True, piece=piece)
    model = ck.CircuitModel(problem)

    # It goes straight on through a square that is halfway between the one before and the one after.
    straights = [
        model.passes(before, square, after)
        for square in problem.graph
        for before, after in combinations(problem.graph[square], 2)
        if all(a + b == 2 * middle for a, middle, b in zip(before, square, after, strict=True))
    ]

    # It turns wherever it does not go straight, and does so as seldom as possible.
    model.cp.minimize(len(problem.board) - sum(straights))
    return model


if __name__ == "__main__":
    side = int(sys.argv[1]) if sys.argv[1:] else 8
    print(ck.solve(fewest_turns(side), time_limit=20))
