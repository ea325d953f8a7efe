"""Queens, or any other pieces, that do not attack each other."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from cpknight.boards import QUEEN, Board, Piece, as_board, places
from cpknight.boards.moves import check_piece
from cpknight.boards.pieces import as_piece
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import MAX_QUEENS, check_limit
from cpknight.core.validation import collection, whole_number
from cpknight.drawing.text import solution_text
from cpknight.drawing.writer import MAX_ITEMS
from cpknight.graphs.copies import own_graph
from cpknight.queens.base import QueensProblem
from cpknight.queens.check import check_no_placement, check_placement
from cpknight.queens.puzzle import QUEENS
from cpknight.queens.solution import Placement
from cpknight.queens.torus import MAX_TORUS_SIDE, is_whole_square_torus

if TYPE_CHECKING:
    import networkx as nx

    from cpknight.queens.model import QueensModel


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Queens(QueensProblem):
    """Place `number` pieces so that none attacks another.

    `number` defaults to the frame's shortest side, and "max" asks for as many as fit. The `placed`
    pieces count towards it. A `blocked` square holds no piece, but lines pass through it.

    On a networkx graph, an edge is an attack. Graphs and tiles have no frame, and need a `number`.

    >>> Queens(4).verify(Placement(["b4", "d3", "a2", "c1"]))
    >>> import networkx as nx
    >>> Queens(nx.cycle_graph("abcde"), number=2).verify(Placement(["a", "c"]))
    """

    puzzle = QUEENS

    board: Any
    number: int | Literal["max"]
    placed: tuple[Any, ...]
    blocked: tuple[Any, ...]
    piece: Piece

    def __init__(
        self,
        board: Board | int | nx.Graph,
        *,
        number: int | Literal["max"] | None = None,
        placed: Iterable[Any] = (),
        blocked: Iterable[Any] = (),
        piece: Piece = QUEEN,
    ) -> None:
        place = _own_place(board, as_piece(piece))
        self._set(board=place, number=_number(number, place), piece=piece)
        self._try_a_users_surface(lambda: self.network)
        self._set(placed=self._distinct(placed, "placed"), blocked=self._distinct(blocked, "blocked"))
        barred = set(self.blocked)
        if both := [cell for cell in self.placed if cell in barred]:
            raise InputError(f"{quote(self.name(both[0]))} is blocked, so no {piece} can be placed there")
        if self.number != "max" and len(self.placed) > self.number:
            raise InputError(
                f"{len(self.placed)} pieces are placed, but the number asked for is {self.number}"
            )

    def _distinct(self, cells: Iterable[Any], name: str) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(self.labels(self.indices(collection(cells, name)))))

    if TYPE_CHECKING:

        def model(self, formulation: str | None = None) -> QueensModel: ...

    def builder(self, formulation: str | None = None) -> QueensModel:
        from cpknight.queens.model import QueensModel

        return QueensModel(self, formulation=formulation)

    def _verify_solution(self, solution: Placement) -> None:
        check_placement(self, solution)

    def _verify_certificate(self, certificate: Mapping[str, Any]) -> None:
        check_no_placement(self, certificate)

    def __str__(self) -> str:
        """A puzzle shows its placed pieces."""
        if not self.placed or self.size > MAX_ITEMS:
            return repr(self)
        return f"{self.description}\n{solution_text(self, Placement(self.placed))}"


def _own_place(place: Any, piece: Piece) -> Any:
    if hasattr(place, "is_directed"):
        return own_graph(place)
    board = as_board(place)
    check_piece(board, piece)
    check_limit(max(board.shape), MAX_QUEENS, "cells along a side", f"the {board.description}")
    # A placement on these is made and checked without listing the board's moves.
    is_plain = board.is_flat or (is_whole_square_torus(board) and board.shape[0] <= MAX_TORUS_SIDE)
    return board if is_plain else places.own_board(board, [piece])


def _number(number: Any, place: Any) -> int | str:
    if number is None:
        if not isinstance(place, Board) or not place.has_frame:
            raise InputError(
                f"{places.place_description(place)} has no rows to say how many pieces to place, "
                'so give the number, or "max"'
            )
        return min(place.shape)
    if isinstance(number, str):
        if number != "max":
            raise InputError(f'number must be a whole number or "max", not {quote(number)}')
        return number
    number = whole_number(number, "the number of pieces", least=0)
    check_limit(number, MAX_QUEENS, "pieces", "the problem")
    return int(number)
