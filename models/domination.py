"""Domination.

Put as few queens as possible on a board so that every square is occupied or attacked. The same question
can be asked of knights, or of any other piece.
"""

from dataclasses import dataclass
from typing import Any

import cpknight as ck


@dataclass(frozen=True)
class Domination(ck.Problem):
    """Place as few pieces as possible, so that every square is occupied or attacked."""

    board: ck.Board
    piece: ck.Piece = ck.QUEEN

    def model(self) -> ck.Model:
        model, attacks = ck.Model(), self.board.graph(self.piece).to_directed()

        # Each square holds a piece or not.
        occupied = {
            square: model.cp.new_bool_var(f"piece on {self.board.name(square)}") for square in self.board
        }
        model.track("occupied", occupied)

        # Every square holds a piece, or is a move away from one.
        for square in self.board:
            model.cp.add_bool_or(occupied[other] for other in [square, *attacks.predecessors(square)])

        # There are as few pieces as possible.
        model.cp.minimize(sum(occupied.values()))
        return model

    def picture(self, solution: Any) -> str:
        occupied = solution["occupied"] if solution else {}
        return ck.draw(self.board, marks={square: self.piece for square in occupied if occupied[square]})


if __name__ == "__main__":
    board = ck.Board.rectangle(7)
    for piece in (ck.QUEEN, ck.KNIGHT):
        result = ck.solve(Domination(board, piece))
        squares = [board.name(square) for square, taken in result.solution["occupied"].items() if taken]
        print(f"{result.status}: {result.objective} {piece}s dominate 7x7 from", *squares)
