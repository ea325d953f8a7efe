"""Peaceable armies of queens.

Put a white army and a black army of queens on a board, so that no queen attacks one of the other colour.
The armies are of equal size. How large can they be?
"""

from dataclasses import dataclass
from typing import Any

import cpknight as ck


@dataclass(frozen=True)
class PeaceableArmies(ck.Problem):
    """Place as many white as black queens, and as many as possible, so that none attacks the other colour."""

    board: ck.Board

    def model(self) -> ck.Model:
        model, board = ck.Model(), self.board
        attacks = board.graph(ck.QUEEN)

        # Each square may hold a white queen, or a black one.
        white = {square: model.cp.new_bool_var(f"white on {board.name(square)}") for square in board}
        black = {square: model.cp.new_bool_var(f"black on {board.name(square)}") for square in board}
        model.track("white", white)
        model.track("black", black)

        # No black queen is on a white queen's square, or a move away from it.
        for square in board:
            for other in [square, *attacks[square]]:
                model.cp.add_implication(white[square], ~black[other])

        # The armies are of equal size.
        model.cp.add(sum(white.values()) == sum(black.values()))

        # They are as large as possible.
        model.cp.maximize(sum(white.values()))
        return model

    def picture(self, solution: Any) -> str:
        armies = (solution or {}).items()
        marks = {square: (ck.QUEEN, colour) for colour, army in armies for square in army if army[square]}
        return ck.draw(self.board, marks=marks)


if __name__ == "__main__":
    n = 5
    result = ck.solve(PeaceableArmies(ck.Board.rectangle(n)))
    print(f"{result.status}: {result.objective} queens in each army")
    white, black = result.solution["white"], result.solution["black"]
    for row in range(n):
        print(*("W" if white[row, column] else "B" if black[row, column] else "." for column in range(n)))
