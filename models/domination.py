"""Domination.

Put as few queens as possible on a board so that every square is occupied or attacked. The same question
can be asked of knights, or of any other piece.
"""

import cpknight as ck


def domination(board: ck.Board, piece: ck.Piece = ck.QUEEN) -> ck.Model:
    model, attacks = ck.Model(), board.graph(piece)

    # Each square holds a piece or not.
    occupied = {square: model.cp.new_bool_var(f"piece on {square}") for square in board}
    model.track("occupied", occupied)

    # Every square holds a piece, or is a move away from one.
    for square in board:
        model.cp.add_bool_or(occupied[other] for other in [square, *attacks[square]])

    # There are as few pieces as possible.
    model.cp.minimize(sum(occupied.values()))
    return model


if __name__ == "__main__":
    board = ck.Board.rectangle(7)
    for piece in (ck.QUEEN, ck.KNIGHT):
        result = domination(board, piece).solve()
        squares = [board.name(square) for square, taken in result.values["occupied"].items() if taken]
        print(f"{result.status}: {result.objective} {piece}s dominate 7x7 from", *squares)
