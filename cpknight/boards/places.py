"""The place where a problem is set: a board, or a graph."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from cpknight.boards import Board, Piece, as_board
from cpknight.boards.moves import check_size
from cpknight.core.errors import InputError, quote
from cpknight.core.words import plural
from cpknight.graphs.copies import own_graph


def own_board(board: Board | int, pieces: Iterable[Piece]) -> Board:
    """The board, once it is known that the pieces' moves on it can be listed."""
    board = as_board(board)
    for piece in set(pieces):
        check_size(board, piece)
    return board


def own_board_or_graph(place: Any, pieces: Iterable[Piece], weight: str | None = None) -> Any:
    if not isinstance(place, Board) and not hasattr(place, "__index__"):
        return own_graph(place, weight, allow_negative=False)
    if weight is not None:
        raise InputError(f"a board's moves have no attribute {quote(weight)}; weights need a networkx graph")
    return own_board(place, pieces)


def own_node(place: Any, node: Any) -> Any:
    """The cell or node of a board or graph that `node` stands for."""
    if isinstance(place, Board):
        return place.cell(node)
    if node not in place:
        raise InputError(
            f"{quote(node)} is not a node of this graph, whose first is {quote(next(iter(place)))}"
        )
    return node


def place_description(place: Any) -> str:
    if isinstance(place, Board):
        counts = {"hole": place.hole_count, "wall": len(place.walls)}
        extras = " and ".join(plural(count, noun) for noun, count in counts.items() if count)
        return f"the {place.description}" + (f" with {extras}" if extras else "")
    return f"a {'directed ' if place.is_directed() else ''}graph of {plural(len(place), 'node')}"
