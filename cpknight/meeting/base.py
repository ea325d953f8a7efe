"""A meeting as data. `problem.py` makes, checks and solves it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, partial
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any, Literal

from cpknight.boards import Board, Piece, places
from cpknight.boards.moves import move_network
from cpknight.boards.symmetry import Symmetry, symmetries
from cpknight.core.numbers import exact_sum
from cpknight.core.words import plural
from cpknight.graphs.copies import total_weight
from cpknight.graphs.network import GraphNetwork, Network
from cpknight.meeting.solution import Rendezvous
from cpknight.solving.built_in import PuzzleProblem

if TYPE_CHECKING:
    import networkx as nx


class MeetingProblem(PuzzleProblem):
    solution_type = Rendezvous

    board_or_graph: Any
    starts: tuple[Any, ...]
    piece: Piece | tuple[Piece, ...]
    objective: Literal["total", "longest"]
    weight: str | None

    @property
    def place(self) -> Any:
        return self.board_or_graph

    @property
    def board(self) -> Board | None:
        return self.board_or_none

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """The piece on each start."""
        return self.piece if isinstance(self.piece, tuple) else (self.piece,) * len(self.starts)

    @cached_property
    def networks(self) -> list[Network]:
        """The moves of the piece on each start. All number their nodes alike."""
        if self.board is None:
            return [GraphNetwork(self.board_or_graph)] * len(self.starts)
        moves = {piece: move_network(self.board, piece) for piece in set(self.pieces)}
        return [moves[piece] for piece in self.pieces]

    def graphs(self) -> list[nx.Graph]:
        """The same as networkx graphs."""
        if self.board is None:
            return [self.board_or_graph] * len(self.starts)
        built = {network: network.to_networkx() for network in set(self.networks)}
        return [built[network] for network in self.networks]

    @property
    def description(self) -> str:
        kind = (
            "walker" if self.board is None else "piece" if len(set(self.pieces)) > 1 else str(self.pieces[0])
        )
        place = places.place_description(self.board_or_graph)
        return f"meeting of {plural(len(self.starts), kind)} on {place}"

    @property
    def size(self) -> int:
        return len(self.board_or_graph)

    @property
    def has_objective(self) -> bool:
        return True

    def length_of(self, route: Sequence[Any]) -> float:
        """Waiting costs nothing."""
        stops = [stop for stop, _ in groupby(places.own_node(self.board_or_graph, node) for node in route)]
        if self.weight is None:
            return len(stops) - 1
        return total_weight(self.board_or_graph, self.weight, pairwise(stops))

    def cost(self, distances: Iterable[int]) -> int:
        """What a point at these distances costs."""
        return sum(distances) if self.objective == "total" else max(distances)

    def rendezvous(self, routes: Iterable[Sequence[int]]) -> Rendezvous:
        """The meeting with these routes through numbered nodes."""
        labelled = [self.networks[0].labels(route) for route in routes]
        return Rendezvous(labelled[0][-1], labelled)

    def objective_of(self, solution: Rendezvous) -> float:
        lengths = map(self.length_of, solution.routes)
        return exact_sum(lengths) if self.objective == "total" else max(lengths)

    def identity(self, solution: Rendezvous, symmetry: Symmetry | None = None) -> Hashable:
        point: Hashable = solution.point if symmetry is None else symmetry(solution.point)
        return point

    def _symmetries(self, board: Board) -> list[Symmetry]:
        position = Counter(zip(self.starts, self.pieces, strict=True))
        return [
            image
            for image in symmetries(board, self.pieces)
            if Counter(zip(map(image, self.starts), self.pieces, strict=True)) == position
        ]

    def with_own_nodes(self, solution: Rendezvous) -> Rendezvous:
        own = partial(places.own_node, self.board_or_graph)
        return Rendezvous(own(solution.point), [list(map(own, route)) for route in solution.routes])
