"""A tour problem as data: its moves, its ends and its rules. `problem.py` makes, checks and solves it."""

from __future__ import annotations

import copy
from abc import abstractmethod
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import fields
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from immutabledict import immutabledict

from cpknight.boards import KNIGHT, Board, Piece, places
from cpknight.boards.moves import is_directed, move_network
from cpknight.boards.symmetry import Symmetry, symmetries
from cpknight.core.clock import paced
from cpknight.core.numbers import exact_sum
from cpknight.graphs.adjacency import Ints
from cpknight.graphs.copies import frozen
from cpknight.graphs.distances import Distances
from cpknight.graphs.network import GraphNetwork, Network
from cpknight.solving.built_in import PuzzleProblem
from cpknight.tours.circuit import Circuit
from cpknight.tours.rules import AtStep, Before, Forbidden, Invariant, Required, Rule, Through
from cpknight.tours.solution import Tour
from cpknight.tours.turns import turned_cells

if TYPE_CHECKING:
    import networkx as nx

Move: TypeAlias = tuple[Any, Any]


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
        """The moves that are not forbidden."""
        if not self.forbidden:
            return self.all_moves
        if isinstance(allowed := self.as_circuit.allowed, Distances):
            return allowed
        network = copy.copy(self.all_moves)
        network.adjacency = allowed
        return network

    @cached_property
    def as_circuit(self) -> Circuit:
        """The problem in numbers, with its keywords as rules. Its objective is left to `compiling.py`."""
        moves = self.all_moves
        start, end = (None if node is None else moves.index(node) for node in (self.start, self.end))
        graph = moves if isinstance(moves, Distances) else moves.adjacency
        return Circuit(graph, self.directed, self.closed, start, end, self.visits_all, tuple(self._rules()))

    def _rules(self) -> Iterator[Rule]:
        def numbers(nodes: Collection[Any]) -> list[int]:
            return list(self.all_moves.indices(list(nodes)).tolist()) if nodes else []

        for keyword, kind in (("required", Required), ("forbidden", Forbidden)):
            moves = getattr(self, keyword)
            for move, (u, v) in (
                paced(zip(moves, self.numbered(moves).tolist(), strict=True)) if moves else ()
            ):
                yield kind(self.keyword_rule_name(keyword, move), (u, v))
        for clue, node in paced(zip(self.clues.items(), numbers(self.clues), strict=True)):
            yield AtStep(self.keyword_rule_name("clues", clue), node, clue[1] - 1)
        for later, pair in zip(self.order[1:], pairwise(numbers(self.order)), strict=True):
            yield Before(self.keyword_rule_name("order", later), *pair)
        for given, node in paced(zip(self.through, numbers(self.through), strict=True)):
            yield Through(self.keyword_rule_name("through", given), node)
        if self.symmetry is not None:
            yield self.invariant_rule(
                self.keyword_rule_name("symmetry", self.symmetry), self.symmetry, self.turned
            )

    def invariant_rule(self, name: str | None, turn: str, image: Ints) -> Invariant:
        board = self.board
        is_plain = (
            board is not None and board.is_flat and board.has_square_names and not self.piece.exact_offsets
        )
        return Invariant(name, turn, image, is_automorphism=is_plain)

    def keyword_rule_name(self, keyword: str, item: Any) -> str:
        """What `result.conflict` calls one item of a keyword."""
        match keyword:
            case "required" | "forbidden":
                return f"{keyword} {'-'.join(map(self.name, item))}"
            case "clues":
                return f"clue {item[1]} on {self.name(item[0])}"
            case "order":
                return f"{self.name(item)} in order"
            case "through":
                return f"through {self.name(item)}"
        return f"{item} symmetry"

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
    def has_objective(self) -> bool:
        return self.weight is not None or self.is_longest

    @property
    def maximises(self) -> bool:
        return self.is_longest

    @property
    def has_global_rules(self) -> bool:
        """Whether it has rules that, unlike ends and single moves, cannot be built into the graph."""
        return bool(self.clues or self.order or self.symmetry)

    @property
    def description(self) -> str:
        return self.description_from()

    @abstractmethod
    def description_from(self, start: str | None = None) -> str:
        """The description, with these words in place of the start's name."""

    def objective_of(self, solution: Tour) -> float | None:
        if self.weight is not None:
            return exact_sum(self.weights(solution.moves()))
        return len(solution.moves()) if self.is_longest else None

    def weights(self, moves: Iterable[Move]) -> list[float]:
        if self.distances is not None:
            return self.distances.weights(*self.numbered(moves).T)
        rows = dict(self.graph.adjacency())
        return [rows[u][v][self.weight] for u, v in moves]

    def weights_between(self, tails: Ints, heads: Ints) -> list[float]:
        """The same for moves between numbered nodes."""
        if self.distances is not None:
            return self.distances.weights(tails, heads)
        return self.weights(paced(zip(*map(self.all_moves.labels, (tails, heads)), strict=True)))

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
        return turned_cells(self.board, self.symmetry)

    @property
    def first(self) -> Any:
        """The node at step 1, if that is known."""
        if self.start is not None:
            return self.start
        return next((node for node, step in self.clues.items() if step == 1), None)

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

    def with_rules(self, **changes: Any) -> Self:
        """The same tour with other rules, given in their kept form. The moves are not listed again."""
        problem = self._copy_as(self.built_in_class, all_moves=self.all_moves, **changes)
        for derived in ("network", "as_circuit", "turned"):
            vars(problem).pop(derived, None)
        return problem

    def arguments(self) -> dict[str, Any]:
        if self.distances is None:
            return super().arguments()
        names = [field.name for field in fields(self)]
        return {name: self.distances if name == "graph" else getattr(self, name) for name in names}

    def __setstate__(self, arguments: dict[str, Any]) -> None:
        self._set(**arguments)
        if isinstance(arguments.get("graph"), Distances):
            self._set(distances=vars(self).pop("graph"))
