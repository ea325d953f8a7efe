"""Tours: of a board by a piece, and of any graph."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cpknight.boards import KNIGHT, Board, Piece, Square, places
from cpknight.boards.pieces import as_piece
from cpknight.core.errors import InputError, quote
from cpknight.core.validation import flag
from cpknight.core.words import in_words, plural
from cpknight.graphs.copies import own_graph, own_weight
from cpknight.graphs.distances import Distances
from cpknight.graphs.network import Node
from cpknight.tours import keywords
from cpknight.tours.base import Move, TourProblem
from cpknight.tours.certificates.kinds import check_no_tour
from cpknight.tours.check import check_tour
from cpknight.tours.clue_grid import puzzle_text
from cpknight.tours.puzzle import TOURS
from cpknight.tours.solution import Tour
from cpknight.tours.sources import Sources
from cpknight.tours.turns import turned_cells

if TYPE_CHECKING:
    import networkx as nx

    from cpknight.tours.model import CircuitModel


class SolvableTour(TourProblem):
    """What the kinds of tour share beyond their data: their model, their checks and their arguments."""

    puzzle = TOURS

    if TYPE_CHECKING:

        def model(self, formulation: str | None = None) -> CircuitModel: ...

    def builder(self, formulation: str | None = None) -> CircuitModel:
        from cpknight.tours.model import CircuitModel

        return CircuitModel(self, formulation=formulation)

    def _verify_solution(self, solution: Tour) -> None:
        check_tour(self, solution)

    def _verify_certificate(self, certificate: Mapping[str, Any]) -> None:
        check_no_tour(self, certificate)

    def __str__(self) -> str:
        """With clues on a board, the grid that `cpknight tour --clues` reads back."""
        return puzzle_text(self) if self.clues else repr(self)

    def _set_graph(self, graph: nx.Graph | Distances, weight: str | None) -> None:
        if isinstance(graph, Distances):
            self._set(distances=graph, weight=own_weight(weight))
        else:
            self._set(graph=own_graph(graph, weight), weight=weight)

    def _set_ends(self, start: Any, end: Any = None) -> None:
        first, last = (None if node is None else self.own_node(node) for node in (start, end))
        if first is not None and first == last and self.size > 1:
            raise InputError(
                f"{quote(end)} cannot be both start and end, as a tour visits it once; "
                "to come back to it, ask for a closed tour with that start"
            )
        self._set(start=first, end=last)
        self._try_a_users_surface(lambda: self.all_moves)

    def _set_rules(self, required: Any, forbidden: Any, clues: Any, order: Any, symmetry: Any) -> None:
        self._set(
            required=keywords.own_moves(self, required, "required"),
            forbidden=keywords.own_moves(self, forbidden, "forbidden"),
            clues=keywords.own_clues(self, clues),
            order=keywords.own_order(self, order),
            symmetry=symmetry,
        )
        if symmetry is not None:
            self._set(turned=turned_cells(self.board, symmetry))
        if self.closed and (self.clues or self.order) and self.first is None:
            raise InputError(
                f"on a closed tour {'clues' if self.clues else 'an order'} must count from somewhere; "
                "give a start, or a clue of 1"
            )

    @property
    @abstractmethod
    def _title(self) -> str:
        """Such as "closed knight's tour"."""

    def description_from(self, start: str | None = None) -> str:
        first, last = (None if node is None else self.name(node) for node in (self.start, self.end))
        ends = [(word, name) for word, name in (("from", start or first), ("to", last)) if name is not None]
        counts = [
            (self.required, "required move"),
            (self.forbidden, "forbidden move"),
            (self.clues, "clue"),
        ]
        extras = [plural(len(items), noun) for items, noun in counts if items]
        extras += [f"{plural(len(self.order), self.node_word)} in order"] * bool(self.order)
        extras += [f"{self.symmetry} symmetry"] * bool(self.symmetry)
        best = "" if self.weight is None or self.is_longest else "cheapest "
        return (
            f"{best}{self._title} of {places.place_description(self.place)}"
            + "".join(f" {word} {name}" for word, name in ends)
            + f" through {plural(len(self.through), f'given {self.node_word}')}" * bool(self.through)
            + (f", with {in_words(extras)}" if extras else "")
        )


@dataclass(frozen=True, init=False, eq=False, repr=False)
class KnightTour(SolvableTour):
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
    def _title(self) -> str:
        return f"{'closed' if self.closed else 'open'} {self.piece}'s tour"


@dataclass(frozen=True, init=False, eq=False, repr=False)
class HamiltonianCycle(SolvableTour, Sources):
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
    def _title(self) -> str:
        return "Hamiltonian cycle"


@dataclass(frozen=True, init=False, eq=False, repr=False)
class HamiltonianPath(SolvableTour, Sources):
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
    def _title(self) -> str:
        return "Hamiltonian path"
