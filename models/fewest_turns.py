"""The tour with the fewest turns.

A knight turns on a square unless it leaves in the same direction as it arrived. Find the closed tour that
turns least often. On the chessboard the best has 45 turns. The script takes another side as its argument.
"""

import sys
from itertools import combinations

import cpknight as ck


def fewest_turns(board: ck.Board | int) -> ck.CircuitModel:
    # The knight makes a closed tour.
    problem = ck.KnightTour(board, closed=True)
    model = ck.CircuitModel(problem)

    straights = []
    for square in problem.graph:
        ways = {}
        for before, after in combinations(problem.graph[square], 2):
            # The knight may pass through the square between these two neighbours.
            ways[before, after] = model.cp.new_bool_var(f"{before} {square} {after}")
            if all(a + b == 2 * middle for a, middle, b in zip(before, square, after, strict=True)):
                straights.append(ways[before, after])

        # It makes a move exactly when its way through the square includes that move.
        for neighbour in problem.graph[square]:
            including = [way for ends, way in ways.items() if neighbour in ends]
            model.cp.add(sum(including) == model.edge(square, neighbour))

    # It turns wherever it does not go straight, and does so as seldom as possible.
    model.cp.minimize(len(problem.board) - sum(straights))
    return model


if __name__ == "__main__":
    side = int(sys.argv[1]) if sys.argv[1:] else 8
    print(fewest_turns(side).solve(time_limit=20, workers=1))
