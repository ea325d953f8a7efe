"""Tours: of a board by a piece, and of any graph."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from cpknight.boards import KNIGHT, Board, Node, Piece, Square, places
from cpknight.boards.moves import move_network
from cpknight.boards.pieces import as_piece
from cpknight.boards.symmetry import Symmetry, symmetries
from cpknight.core.errors import InputError, quote
from cpknight.core.problem import Problem
from cpknight.core.validation import collection, flag
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.copies import comparable, own_graph, total_weight
from cpknight.graphs.network import GraphNetwork, Network
from cpknight.tours.certificates import check_no_tour
from cpknight.tours.check import check_tour
from cpknight.tours.solution import Tour

if TYPE_CHECKING:
    import networkx as nx

Edge = tuple[Any, Any]


class TourProblem(Problem):
    """The rules that tours can have. Each kind of tour takes some as arguments, and leaves the rest."""

    solution_type = Tour

    board: Board | None = None
    piece: Piece = KNIGHT
    closed: bool = False
    start: Any = None
    end: Any = None
    weight: str | None = None
    required: tuple[Edge, ...] = ()
    visits_all = True

    @cached_property
    def graph(self) -> nx.Graph:
        """The moves, as a read-only networkx graph."""
        import networkx as nx

        return nx.freeze(self.network.to_networkx())

    @cached_property
    def network(self) -> Network:
        return GraphNetwork(self.graph) if self.board is None else move_network(self.board, self.piece)

    @property
    def place(self) -> Any:
        """The board, or else the graph."""
        return self.graph if self.board is None else self.board

    @property
    def directed(self) -> bool:
        return self.board is None and self.graph.is_directed()

    @property
    def size(self) -> int:
        return len(self.place)

    @property
    def shortest_cycle(self) -> int:
        return 2 if self.directed else 3

    @property
    def has_objective(self) -> bool:
        return self.weight is not None or not self.visits_all

    @property
    def maximises(self) -> bool:
        return not self.visits_all

    def objective_of(self, solution: Tour) -> float | None:
        if self.weight is not None:
            return total_weight(self.graph, self.weight, solution.moves())
        return None if self.visits_all else len(solution.moves())

    @cached_property
    def numbered_ends(self) -> tuple[int | None, int | None]:
        start, end = (None if node is None else self.network.index(node) for node in (self.start, self.end))
        return start, end

    def tour_through(self, order: Sequence[int] | Ints) -> Tour:
        """The tour through these numbered nodes, turned so as to begin and end where asked."""
        order, (start, end) = np.asarray(order), self.numbered_ends
        if self.closed and start is not None:
            order = np.roll(order, -int(np.argmax(order == start)))
            if end is not None and order[-1] != end:
                order = np.roll(order[::-1], 1)
        elif self.closed and end is not None:
            order = np.roll(order, -1 - int(np.argmax(order == end)))
        elif (start is not None and order[0] != start) or (end is not None and order[-1] != end):
            order = order[::-1]
        return Tour(self.network.labels(order), self.closed)

    def identity(self, solution: Tour, symmetry: Symmetry | None = None) -> Hashable:
        if symmetry is not None:
            solution = Tour(map(symmetry, solution.nodes), solution.closed)
        pair = tuple if self.directed else frozenset
        return frozenset(map(pair, solution.moves())) or solution.nodes

    def _symmetries(self, board: Board) -> list[Symmetry]:
        ends = [end for end in (self.start, self.end) if end is not None]
        return [image for image in symmetries(board, [self.piece]) if all(image(end) == end for end in ends)]

    def with_own_nodes(self, solution: Tour) -> Tour:
        return Tour(self.network.labels(self.network.indices(solution.nodes)), solution.closed)

    def _verify_solution(self, solution: Tour) -> None:
        check_tour(self, solution)

    def _verify_certificate(self, certificate: Mapping[str, Any]) -> None:
        check_no_tour(self, certificate)

    def _key(self) -> Hashable:
        return tuple(comparable(value, self.weight) for value in self.arguments().values())

    def _set_ends(self, start: Any, end: Any = None) -> None:
        first, last = (None if node is None else places.own_node(self.place, node) for node in (start, end))
        if first is not None and first == last and self.size > 1:
            raise InputError(
                f"{quote(end)} cannot be both start and end, as a tour visits it once; "
                "to come back to it, ask for a closed tour with that start"
            )
        self._set(start=first, end=last)
        self._try_a_users_surface(lambda: self.network)

    def _set_graph(self, graph: nx.Graph, weight: str | None, required: Iterable[Edge]) -> None:
        self._set(graph=own_graph(graph, weight), weight=weight)
        edges: dict[Hashable, Edge] = {}
        for edge in collection(required, "required"):
            if not isinstance(edge, tuple | list) or len(edge) != 2:
                raise InputError(f"a required edge is a pair of nodes, not {quote(edge)}")
            u, v = (places.own_node(self.graph, node) for node in edge)
            if not self.graph.has_edge(u, v):
                raise InputError(f"the required edge {quote(edge)} is not a move in this graph")
            edges.setdefault((u, v) if self.directed else frozenset((u, v)), (u, v))
        self._set(required=tuple(edges.values()))

    def _describe(self, kind: str) -> str:
        ends = [(word, node) for word, node in (("from", self.start), ("to", self.end)) if node is not None]
        return (
            f"{'' if self.weight is None else 'cheapest '}{kind} of {places.place_description(self.place)}"
            + ("".join(f" {word} {self.name(node)}" for word, node in ends))
        )


@dataclass(frozen=True, init=False, eq=False, repr=False)
class KnightTour(TourProblem):
    """Visit every cell once. An open tour need not come back to its start; a closed one must.

    >>> KnightTour(8, closed=True, start="a1")
    <KnightTour: closed knight's tour of the 8x8 board from a1>
    """

    board: Board
    closed: bool
    start: Any
    end: Any
    piece: Piece

    def __init__(
        self,
        board: Board | int,
        *,
        closed: bool = False,
        start: Square | None = None,
        end: Square | None = None,
        piece: Piece = KNIGHT,
    ) -> None:
        self._set(
            board=places.own_board(board, [as_piece(piece)]), closed=flag(closed, "closed"), piece=piece
        )
        self._set_ends(start, end)

    @property
    def description(self) -> str:
        return self._describe(f"{'closed' if self.closed else 'open'} {self.piece}'s tour")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class HamiltonianCycle(TourProblem):
    """Visit every node once and come back. With `weight`, an edge attribute's name, at the least cost.

    >>> import networkx as nx
    >>> HamiltonianCycle(nx.cycle_graph(3)).verify(Tour([0, 2, 1], closed=True))
    """

    graph: nx.Graph
    start: Any
    weight: str | None
    required: tuple[Edge, ...]

    closed = True

    def __init__(
        self, graph: nx.Graph, *, start: Node = None, weight: str | None = None, required: Iterable[Edge] = ()
    ) -> None:
        self._set_graph(graph, weight, required)
        self._set_ends(start)

    @property
    def description(self) -> str:
        return self._describe("Hamiltonian cycle")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class HamiltonianPath(TourProblem):
    """Visit every node once. With `weight`, an edge attribute's name, at the least cost.

    >>> import networkx as nx
    >>> HamiltonianPath(nx.path_graph(3), start=2).verify(Tour([2, 1, 0]))
    """

    graph: nx.Graph
    start: Any
    end: Any
    weight: str | None
    required: tuple[Edge, ...]

    def __init__(
        self,
        graph: nx.Graph,
        *,
        start: Node = None,
        end: Node = None,
        weight: str | None = None,
        required: Iterable[Edge] = (),
    ) -> None:
        self._set_graph(graph, weight, required)
        self._set_ends(start, end)

    @property
    def description(self) -> str:
        return self._describe("Hamiltonian path")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class _Longest(TourProblem):
    board_or_graph: Any
    start: Any
    piece: Piece

    visits_all = False

    def __init__(self, board_or_graph: Any, *, start: Any = None, piece: Piece = KNIGHT) -> None:
        self._set(board_or_graph=places.own_board_or_graph(board_or_graph, [as_piece(piece)]), piece=piece)
        self._name_place()
        self._set_ends(start)

    def _name_place(self) -> None:
        self._set(**{"board" if isinstance(self.board_or_graph, Board) else "graph": self.board_or_graph})

    def __setstate__(self, arguments: dict[str, Any]) -> None:
        self._set(**arguments)
        self._name_place()

    @property
    def description(self) -> str:
        piece = "" if self.board is None else f"{self.piece}'s "
        return self._describe(f"longest {piece}{'cycle' if self.closed else 'path'}")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class LongestPath(_Longest):
    """Make as many moves as possible without visiting a node twice.

    >>> LongestPath(4)
    <LongestPath: longest knight's path of the 4x4 board>
    """


@dataclass(frozen=True, init=False, eq=False, repr=False)
class LongestCycle(_Longest):
    """Make as many moves as possible and come back, without visiting a node twice.

    >>> LongestCycle(5, start="a1")
    <LongestCycle: longest knight's cycle of the 5x5 board from a1>
    """

    closed = True
