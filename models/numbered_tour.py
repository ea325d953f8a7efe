"""A tour with some steps given.

A knight has toured a board, and numbered the squares from 1 as it went. Most of the numbers have been
rubbed out. Put them back. A fair puzzle has just one answer.
"""

from collections.abc import Mapping

import cpknight as ck

CLUES = {"c3": 3, "f6": 7, "f2": 9, "f4": 13, "e3": 17, "c1": 33}


def numbered_tour(board: ck.Board | int, clues: Mapping[str, int]) -> ck.CircuitModel:
    # The knight visits every square once.
    model = ck.CircuitModel(ck.KnightTour(board))

    # Each numbered square is reached at its step. Positions count from 0, and steps from 1.
    for square, step in clues.items():
        model.cp.add(model.position(square) == step - 1)
    return model


def has_one_answer(model: ck.Model) -> bool:
    return len(list(model.solutions(limit=2))) == 1


if __name__ == "__main__":
    puzzle = numbered_tour(6, CLUES)
    print(puzzle.solve())
    print("the answer is unique" if has_one_answer(puzzle) else "the puzzle is unfair")
