"""Queens, or any other pieces, that do not attack each other."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from cpknight.boards import QUEEN, Board, Cell, Piece, Square, as_board, places
from cpknight.boards.moves import move_network
from cpknight.boards.network import cell_indices
from cpknight.boards.pieces import as_piece
from cpknight.boards.symmetry import Symmetry, symmetries
from cpknight.core.errors import InputError, quote
from cpknight.core.limits import MAX_QUEENS, check_limit
from cpknight.core.problem import PuzzleProblem
from cpknight.core.validation import collection, whole_number
from cpknight.core.words import plural
from cpknight.queens.check import check_no_placement, check_placement
from cpknight.queens.solution import Placement

if TYPE_CHECKING:
    from cpknight.core.puzzle import Puzzle
    from cpknight.queens.model import QueensModel


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Queens(PuzzleProblem):
    """Place `number` pieces so that none attacks another.

    `number` defaults to the frame's shortest side, and "max" asks for as many as fit. The `placed`
    pieces count towards it. A `blocked` square holds no piece, but lines pass through it.

    >>> Queens(4).verify(Placement(["b4", "d3", "a2", "c1"]))
    """

    solution_type = Placement

    board: Board
    number: int | Literal["max"]
    placed: tuple[Cell, ...]
    blocked: tuple[Cell, ...]
    piece: Piece

    def __init__(
        self,
        board: Board | int,
        *,
        number: int | Literal["max"] | None = None,
        placed: Iterable[Square] = (),
        blocked: Iterable[Square] = (),
        piece: Piece = QUEEN,
    ) -> None:
        board, piece = as_board(board), as_piece(piece)
        check_limit(max(board.shape), MAX_QUEENS, "cells along a side", f"the {board.description}")
        if not board.is_flat:
            places.own_board(board, [piece])
        self._set(board=board, number=_number(number, board), piece=piece)
        self._try_a_users_surface(lambda: move_network(board, piece))
        self._set(placed=_cells(board, placed, "placed"), blocked=_cells(board, blocked, "blocked"))
        if both := set(self.placed) & set(self.blocked):
            raise InputError(f"{quote(board.name(min(both)))} is blocked, so no {piece} can be placed there")
        if self.number != "max" and len(self.placed) > self.number:
            raise InputError(
                f"{len(self.placed)} pieces are placed, but the number asked for is {self.number}"
            )

    @property
    def puzzle(self) -> Puzzle:
        from cpknight.queens.puzzle import PUZZLE

        return PUZZLE

    def builder(self) -> QueensModel:
        from cpknight.queens.model import QueensModel

        return QueensModel(self)

    @property
    def description(self) -> str:
        pieces = f"most {self.piece}s" if self.number == "max" else plural(self.number, str(self.piece))
        return f"{pieces} on {places.place_description(self.board)}"

    @property
    def size(self) -> int:
        return len(self.board)

    @property
    def has_objective(self) -> bool:
        return self.number == "max"

    @property
    def maximises(self) -> bool:
        return self.has_objective

    def objective_of(self, solution: Placement) -> float | None:
        return len(solution.cells) if self.has_objective else None

    def identity(self, solution: Placement, symmetry: Symmetry | None = None) -> Hashable:
        return frozenset(solution.cells if symmetry is None else map(symmetry, solution.cells))

    def _symmetries(self, board: Board) -> list[Symmetry]:
        return [
            image
            for image in symmetries(board, [self.piece])
            if all(set(map(image, cells)) == set(cells) for cells in (self.placed, self.blocked))
        ]

    def with_own_nodes(self, solution: Placement) -> Placement:
        return Placement(self.board.region.cells(cell_indices(self.board, solution.cells)))

    def _verify_solution(self, solution: Placement) -> None:
        check_placement(self, solution)

    def _verify_certificate(self, certificate: Mapping[str, Any]) -> None:
        check_no_placement(self, certificate)


def _number(number: Any, board: Board) -> int | str:
    if number is None:
        return min(board.shape)
    if isinstance(number, str):
        if number != "max":
            raise InputError(f'number must be a whole number or "max", not {quote(number)}')
        return number
    number = whole_number(number, "the number of pieces", least=0)
    check_limit(number, MAX_QUEENS, "pieces", "the problem")
    return int(number)


def _cells(board: Board, squares: Iterable[Square], name: str) -> tuple[Cell, ...]:
    return tuple(dict.fromkeys(board.region.cells(cell_indices(board, collection(squares, name)))))
