"""A queens problem as data. `problem.py` makes, checks and solves it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, Literal, Self

from cpknight.boards import Board, Piece, places
from cpknight.boards.moves import move_network
from cpknight.boards.network import cell_indices
from cpknight.boards.symmetry import Symmetry, symmetries
from cpknight.core.words import plural
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.network import GraphNetwork, Network
from cpknight.queens.solution import Placement
from cpknight.solving.built_in import PuzzleProblem


class QueensProblem(PuzzleProblem):
    solution_type = Placement

    board: Any  # Or a graph.
    number: int | Literal["max"]
    placed: tuple[Any, ...]
    blocked: tuple[Any, ...]
    piece: Piece

    @property
    def place(self) -> Any:
        return self.board

    def with_arguments(self, **changes: Any) -> Self:
        """Of the built-in class, since a subclass's `__init__` may take other arguments."""
        return self.built_in_class(**self.arguments() | changes)

    @cached_property
    def network(self) -> Network:
        """The moves. One in either direction is an attack."""
        return (
            GraphNetwork(self.place)
            if self.board_or_none is None
            else move_network(self.board_or_none, self.piece)
        )

    def indices(self, cells: Sequence[Any]) -> Ints:
        """The numbers of cells or nodes. A board's moves are not listed for this, as it may be huge."""
        return (
            self.network.indices(cells)
            if self.board_or_none is None
            else cell_indices(self.board_or_none, cells)
        )

    def labels(self, indices: Ints) -> list[Any]:
        return (
            self.network.labels(indices)
            if self.board_or_none is None
            else self.board_or_none.region.cells(indices)
        )

    @property
    def description(self) -> str:
        pieces = f"most {self.piece}s" if self.number == "max" else plural(self.number, str(self.piece))
        return f"{pieces} on {places.place_description(self.place)}"

    @property
    def size(self) -> int:
        return len(self.place)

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
        return Placement(self.labels(self.indices(solution.cells)))
