"""Tours: of a board by a piece, and of any graph."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cpknight.boards import KNIGHT, Board, Piece, Square, places
from cpknight.boards.pieces import as_piece
from cpknight.core.validation import flag
from cpknight.graphs.network import Node
from cpknight.tours.base import TourProblem
from cpknight.tours.rules.keywords import Move
from cpknight.tours.sources import Sources

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, init=False, eq=False, repr=False)
class KnightTour(TourProblem):
    """Visit every cell once. An open tour need not come back to its start; a closed one must.

    The tour makes each `required` move and no `forbidden` one. `clues` maps cells to their steps, from 1.
    The cells in `order` are visited in that order. `symmetry` is "half-turn" or "quarter-turn".

    >>> KnightTour(8, closed=True, start="a1")
    <KnightTour: closed knight's tour of the 8x8 board from a1>
    >>> KnightTour(8, forbidden=[("d4", "e6")], clues={"h8": 10})
    <KnightTour: open knight's tour of the 8x8 board, with 1 forbidden move and 1 clue>
    """

    board: Board
    closed: bool
    start: Any
    end: Any
    piece: Piece
    required: tuple[Move, ...]
    forbidden: tuple[Move, ...]
    clues: Mapping[Any, int]
    order: tuple[Any, ...]
    symmetry: str | None

    def __init__(
        self,
        board: Board | int,
        *,
        closed: bool = False,
        start: Square | None = None,
        end: Square | None = None,
        piece: Piece = KNIGHT,
        required: Iterable[Move] = (),
        forbidden: Iterable[Move] = (),
        clues: Mapping[Any, int] | None = None,
        order: Iterable[Square] = (),
        symmetry: str | None = None,
    ) -> None:
        self._set(
            board=places.own_board(board, [as_piece(piece)]), closed=flag(closed, "closed"), piece=piece
        )
        self._set_ends(start, end)
        self._set_rules(required, forbidden, clues, order, symmetry)

    @property
    def description(self) -> str:
        return self._describe(f"{'closed' if self.closed else 'open'} {self.piece}'s tour")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class HamiltonianCycle(TourProblem, Sources):
    """Visit every node once and come back. With `weight`, an edge attribute's name, at the least cost.

    The rules are those of `KnightTour`, but a graph has no `symmetry`.

    >>> import networkx as nx
    >>> from cpknight import Tour
    >>> HamiltonianCycle(nx.cycle_graph(3)).verify(Tour([0, 2, 1], closed=True))
    """

    graph: nx.Graph
    start: Any
    weight: str | None
    required: tuple[Move, ...]
    forbidden: tuple[Move, ...]
    clues: Mapping[Any, int]
    order: tuple[Any, ...]

    closed = True

    def __init__(
        self,
        graph: nx.Graph,
        *,
        start: Node = None,
        weight: str | None = None,
        required: Iterable[Move] = (),
        forbidden: Iterable[Move] = (),
        clues: Mapping[Any, int] | None = None,
        order: Iterable[Node] = (),
        symmetry: None = None,
    ) -> None:
        self._set_graph(graph, weight)
        self._set_ends(start)
        self._set_rules(required, forbidden, clues, order, symmetry)

    @property
    def description(self) -> str:
        return self._describe("Hamiltonian cycle")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class HamiltonianPath(TourProblem, Sources):
    """Visit every node once. With `weight`, an edge attribute's name, at the least cost.

    The rules are those of `KnightTour`, but a graph has no `symmetry`.

    >>> import networkx as nx
    >>> from cpknight import Tour
    >>> HamiltonianPath(nx.path_graph(3), start=2).verify(Tour([2, 1, 0]))
    """

    graph: nx.Graph
    start: Any
    end: Any
    weight: str | None
    required: tuple[Move, ...]
    forbidden: tuple[Move, ...]
    clues: Mapping[Any, int]
    order: tuple[Any, ...]

    def __init__(
        self,
        graph: nx.Graph,
        *,
        start: Node = None,
        end: Node = None,
        weight: str | None = None,
        required: Iterable[Move] = (),
        forbidden: Iterable[Move] = (),
        clues: Mapping[Any, int] | None = None,
        order: Iterable[Node] = (),
        symmetry: None = None,
    ) -> None:
        self._set_graph(graph, weight)
        self._set_ends(start, end)
        self._set_rules(required, forbidden, clues, order, symmetry)

    @property
    def description(self) -> str:
        return self._describe("Hamiltonian path")
