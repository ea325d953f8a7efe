"""What every kind of tour has in common: its moves, its ends and its rules."""

from __future__ import annotations

import copy
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from immutabledict import immutabledict

from cpknight.boards import KNIGHT, Board, Piece, places
from cpknight.boards.moves import is_directed, move_network
from cpknight.boards.symmetry import Symmetry, symmetries
from cpknight.core.errors import InputError, quote
from cpknight.core.numbers import exact_sum
from cpknight.core.problem import PuzzleProblem
from cpknight.core.words import in_words, plural
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.copies import comparable, frozen, own_graph, own_weight
from cpknight.graphs.distances import Distances
from cpknight.graphs.network import GraphNetwork, Network
from cpknight.tours.certificates.check import check_no_tour
from cpknight.tours.check import check_tour, misplaced_step
from cpknight.tours.rules import keywords
from cpknight.tours.rules.keywords import Move
from cpknight.tours.solution import Tour

if TYPE_CHECKING:
    import networkx as nx

    from cpknight.core.puzzle import Puzzle
    from cpknight.tours.model import CircuitModel


class TourProblem(PuzzleProblem):
    """The rules that tours can have. Each kind of tour takes some as arguments, and leaves the rest."""

    solution_type = Tour

    board: Board | None = None
    distances: Distances | None = None  # Points or a matrix, in place of a networkx graph.
    piece: Piece = KNIGHT
    closed: bool = False
    start: Any = None
    end: Any = None
    weight: str | None = None
    required: tuple[Move, ...] = ()
    forbidden: tuple[Move, ...] = ()
    clues: Mapping[Any, int] = immutabledict()
    order: tuple[Any, ...] = ()
    symmetry: str | None = None
    through: tuple[Any, ...] = ()
    visits_all = True
    is_longest = False

    @property
    def puzzle(self) -> Puzzle:
        from cpknight.tours.puzzle import PUZZLE

        return PUZZLE

    def builder(self) -> CircuitModel:
        from cpknight.tours.model import CircuitModel

        return CircuitModel(self)

    @cached_property
    def graph(self) -> nx.Graph:
        """The moves, forbidden ones too, as a read-only networkx graph."""
        if self.distances is not None:
            return frozen(self.distances.to_networkx(self.weight or "weight"))
        import networkx as nx

        return nx.freeze(self.all_moves.to_networkx())

    @cached_property
    def all_moves(self) -> Network:
        if self.distances is not None:
            return self.distances
        return GraphNetwork(self.graph) if self.board is None else move_network(self.board, self.piece)

    @cached_property
    def network(self) -> Network:
        """The moves that are not forbidden. Whatever searches these keeps that rule without knowing of it."""
        if not self.forbidden:
            return self.all_moves
        if self.distances is not None:
            return self.distances.without(self.numbered(self.forbidden))
        network, pairs = copy.copy(self.all_moves), self.numbered(self.forbidden)
        network.adjacency = network.adjacency.without(
            pairs if self.directed else np.vstack([pairs, pairs[:, ::-1]])
        )
        return network

    @property
    def place(self) -> Any:
        """The board, the distances, or else the graph."""
        if self.board is not None:
            return self.board
        return self.graph if self.distances is None else self.distances

    @cached_property
    def directed(self) -> bool:
        return self.place.is_directed() if self.board is None else is_directed(self.board, self.piece)

    @property
    def size(self) -> int:
        return len(self.place)

    @property
    def shortest_cycle(self) -> int:
        return 2 if self.directed else 3

    @property
    def has_objective(self) -> bool:
        return self.weight is not None or self.is_longest

    @property
    def maximises(self) -> bool:
        return self.is_longest

    @property
    def has_global_rules(self) -> bool:
        """Whether it has rules that, unlike ends and single moves, cannot be built into the graph."""
        return bool(self.clues or self.order or self.symmetry)

    def objective_of(self, solution: Tour) -> float | None:
        if self.weight is not None:
            return exact_sum(self.weights(solution.moves()))
        return len(solution.moves()) if self.is_longest else None

    def weights(self, moves: Iterable[Move]) -> list[float]:
        if self.distances is not None:
            return self.distances.weights(*self.numbered(moves).T)
        rows = dict(self.graph.adjacency())
        return [rows[u][v][self.weight] for u, v in moves]

    def own_node(self, node: Any) -> Any:
        return places.own_node(self.place, node)

    def has_move(self, u: Any, v: Any) -> bool:
        if self.distances is not None:
            return self.distances.has_edge(u, v)
        return self.all_moves.index(v) in self.all_moves.adjacency.neighbours(self.all_moves.index(u))

    def numbered(self, moves: Iterable[Move]) -> Ints:
        """A row of two node numbers for each move."""
        return self.all_moves.indices([node for move in moves for node in move]).reshape(-1, 2)

    @cached_property
    def turned(self) -> Ints:
        """The number of the cell to which `symmetry` takes each cell."""
        return keywords.turned_cells(self.board, self.symmetry)

    @property
    def first(self) -> Any:
        """The node at step 1, if that is known."""
        if self.start is not None:
            return self.start
        return next((node for node, step in self.clues.items() if step == 1), None)

    @cached_property
    def numbered_ends(self) -> tuple[int | None, int | None]:
        first = self.start if self.first == self.end else self.first
        start, end = (None if node is None else self.network.index(node) for node in (first, self.end))
        return start, end

    def tour_through(self, order: Sequence[int] | Ints) -> Tour:
        """The tour through these numbered nodes, turned so as to keep its ends, clues and order if it can."""
        order, (start, end) = np.asarray(order), self.numbered_ends
        if self.closed and start is not None:
            order = np.roll(order, -int(np.argmax(order == start)))
            may_reverse = end is None and not self.directed
            if (end is not None and order[-1] != end) or (may_reverse and misplaced_step(self, order)):
                order = np.roll(order[::-1], 1)
        elif self.closed and end is not None:
            order = np.roll(order, -1 - int(np.argmax(order == end)))
        elif start is None and end is None:
            order = order[::-1] if not self.directed and misplaced_step(self, order) else order
        elif (start is not None and order[0] != start) or (end is not None and order[-1] != end):
            order = order[::-1]
        return Tour(self.network.labels(order), self.closed)

    def identity(self, solution: Tour, symmetry: Symmetry | None = None) -> Hashable:
        if symmetry is not None:
            solution = Tour(map(symmetry, solution.nodes), solution.closed)
        return self._move_set(solution.moves()) or solution.nodes

    def _move_set(self, moves: Iterable[Iterable[Any]]) -> frozenset[Hashable]:
        return frozenset(map(tuple if self.directed else frozenset, moves))

    def _symmetries(self, board: Board) -> list[Symmetry]:
        pinned = [node for node in (self.start, self.end, *self.clues, *self.order) if node is not None]
        return [
            image
            for image in symmetries(board, [self.piece])
            if all(image(node) == node for node in pinned)
            and set(map(image, self.through)) == set(self.through)
            and all(
                self._move_set(map(image, move) for move in moves) == self._move_set(moves)
                for moves in (self.required, self.forbidden)
            )
        ]

    def with_own_nodes(self, solution: Tour) -> Tour:
        return Tour(self.network.labels(self.network.indices(solution.nodes)), solution.closed)

    def with_rules(self, **changes: Any) -> TourProblem:
        """The same tour with other rules, given in their kept form. The moves are not listed again."""
        problem = object.__new__(type(self))
        vars(problem).update(vars(self), all_moves=self.all_moves, **changes)
        for derived in ("network", "numbered_ends", "turned"):
            vars(problem).pop(derived, None)
        return problem

    def _verify_solution(self, solution: Tour) -> None:
        check_tour(self, solution)

    def _verify_certificate(self, certificate: Mapping[str, Any]) -> None:
        check_no_tour(self, certificate)

    def arguments(self) -> dict[str, Any]:
        if self.distances is None:
            return super().arguments()
        names = [field.name for field in fields(self)]
        return {name: self.distances if name == "graph" else getattr(self, name) for name in names}

    def __setstate__(self, arguments: dict[str, Any]) -> None:
        self._set(**arguments)
        if isinstance(arguments.get("graph"), Distances):
            self._set(distances=vars(self).pop("graph"))

    def _set_graph(self, graph: nx.Graph | Distances, weight: str | None) -> None:
        if isinstance(graph, Distances):
            self._set(distances=graph, weight=own_weight(weight))
        else:
            self._set(graph=own_graph(graph, weight), weight=weight)

    def __str__(self) -> str:
        """With clues on a board, the grid that `cpknight tour --clues` reads back."""
        from cpknight.tours.rules.clue_grid import puzzle_text

        return puzzle_text(self) if self.clues else repr(self)

    def _key(self) -> Hashable:
        return tuple(comparable(value, self.weight) for value in self.arguments().values())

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
            self._set(turned=keywords.turned_cells(self.board, symmetry))
        if self.closed and (self.clues or self.order) and self.first is None:
            raise InputError(
                f"on a closed tour {'clues' if self.clues else 'an order'} must count from somewhere; "
                "give a start, or a clue of 1"
            )

    def _describe(self, kind: str) -> str:
        ends = [(word, node) for word, node in (("from", self.start), ("to", self.end)) if node is not None]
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
            f"{best}{kind} of {places.place_description(self.place)}"
            + "".join(f" {word} {self.name(node)}" for word, node in ends)
            + f" through {plural(len(self.through), f'given {self.node_word}')}" * bool(self.through)
            + (f", with {in_words(extras)}" if extras else "")
        )
