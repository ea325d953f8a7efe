"""Boards, pieces, and the graph of moves that a board and a piece give."""

from cpknight.boards.board import Board, as_board
from cpknight.boards.geometry import Square
from cpknight.boards.pieces import BISHOP, KING, KNIGHT, PIECES, QUEEN, ROOK, Piece
from cpknight.boards.region import Cell
from cpknight.graphs.network import Node

__all__ = [
    "BISHOP",
    "KING",
    "KNIGHT",
    "PIECES",
    "QUEEN",
    "ROOK",
    "Board",
    "Cell",
    "Node",
    "Piece",
    "Square",
    "as_board",
]
