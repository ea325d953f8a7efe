"""A graph as parts: sets of edges, each with the table of its partial solutions.

A part's frontier is the nodes that it shares with others. At first each edge is a part, and in the end one
part is left. The mergers on the way form a tree decomposition, whose width is that of the widest frontier.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cpknight.core.clock import check_time
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.elimination.forcing import without_excluded_edges
from cpknight.hamilton.elimination.joiner import Joiner
from cpknight.hamilton.elimination.tables import MAX_ROWS, Overlap, Table, TooWide
from cpknight.hamilton.patching.cycles import Edge

MAX_EDGES = 500_000
ROWS_PER_COLUMN = 10  # In a model, a column's own rules weigh about as much as this many of its cells.


class Impossible(Exception):
    """The graph is proved to have no Hamiltonian cycle."""


@dataclass(eq=False, slots=True)
class Part:
    """Some of the graph's edges. `frontier` names the table's columns; `inner` nodes are in no other part."""

    frontier: list[int]
    table: Table
    inner: int = 0
    halves: tuple[Part, Part] | None = None
    pairs: Ints | None = None  # For each row, a row of each half that together give it.
    overlap: Overlap | None = None  # With `keys`, what it takes to repeat the join of the halves.
    keys: Ints | None = None
    weight: int = field(init=False)  # The size of a model of this part, or of its halves if that is less.

    def __post_init__(self) -> None:
        self.weight = self.own_weight
        if self.halves is not None:
            self.weight = min(self.weight, self.halves[0].weight + self.halves[1].weight)

    @property
    def own_weight(self) -> int:
        return (self.table.size + ROWS_PER_COLUMN) * len(self.frontier)

    def edges(self, row: int) -> Iterator[Edge]:
        """The edges of one partial solution that `row` stands for."""
        stack = [(self, row)]
        while stack:
            part, row = stack.pop()
            if part.halves is not None and part.pairs is not None:
                stack.extend(zip(part.halves, part.pairs[row].tolist(), strict=True))
            elif part.frontier and part.table.degrees[row, 0]:
                yield part.frontier[0], part.frontier[1]


def mates_from(edges: Ints) -> Ints:
    """Each node's two neighbours, from the edges of a 2-factor."""
    return Adjacency.from_edges(edges.size // 2, edges).heads.reshape(-1, 2)


class DegreeBounds(NamedTuple):
    """How many parts meet at a node, and the least and the most edges that they can give it together."""

    parts: int
    least: int
    most: int


class Parts:
    """The parts of one graph. Its methods raise `Impossible` as soon as a table rules out a cycle."""

    def __init__(self, graph: Adjacency, joiner: Joiner, ways: Mapping[Edge, int] | None = None) -> None:
        """`ways` says how many times an edge counts, if not once. Its smaller node comes first."""
        self.size = len(graph)
        if len(graph.heads) > 2 * MAX_EDGES:
            raise TooWide(f"the graph has more than {MAX_EDGES:,} edges")
        graph = without_excluded_edges(graph)
        if self.size < 3 or graph.degrees.min() < 2:
            raise Impossible
        self.joiner = joiner
        self.whole: Part | None = None  # The part that covers every node, once there is one.
        self.at: list[dict[Part, None]] = [{} for _ in range(self.size)]  # Ordered sets of parts.
        self.neighbours: list[dict[int, int]] = [{} for _ in range(self.size)]  # To parts shared.
        self._least = [0] * self.size
        self._most = [0] * self.size
        for u, v in graph.edges().tolist():
            check_time()
            self._add(Part([u, v], joiner.parallel_edges(ways.get((u, v), 1) if ways else 1)))
        self._prune([node for node in range(self.size) if self._most[node] == 2])

    def __iter__(self) -> Iterator[Part]:
        return iter({part: None for parts in self.at for part in parts})

    def nodes(self) -> list[int]:
        """The nodes that are still on a frontier."""
        return [node for node, parts in enumerate(self.at) if parts]

    def simplest(self) -> list[Part]:
        """The parts in the order of their nodes, with the mergers undone that only enlarge a model."""
        stack, kept = list(self), []
        while stack:
            part = stack.pop()
            if part.halves is not None and part.weight < part.own_weight:
                stack += part.halves
            elif part.frontier:
                kept.append(part)
        return sorted(kept, key=lambda part: min(part.frontier))

    def merged(self, parts: Iterable[Part], max_pairs: int) -> Part:
        """One part with the edges of them all. It is only a proposal until `replace` is called."""
        whole, *others = sorted(parts, key=lambda part: part.table.size)
        rest: dict[int, DegreeBounds] = {}
        self._leave_out(whole, rest)
        for part in others or [Part([], self.joiner.nothing)]:
            self._leave_out(part, rest)
            whole = self._join(whole, part, rest, max_pairs)
        return whole

    def replace(self, old: Sequence[Part], new: Part) -> set[int]:
        """Swap parts for their merger, and prune the tables around it. Returns the nodes affected."""
        affected = {node for part in old for node in part.frontier}
        return affected | self._prune(self._swap(old, new))

    def _leave_out(self, part: Part, rest: dict[int, DegreeBounds]) -> None:
        """Take a part's share out of the degree bounds of the rest of the graph."""
        for node, least, most in zip(part.frontier, part.table.least, part.table.most, strict=True):
            before = rest.get(node) or (len(self.at[node]), self._least[node], self._most[node])
            rest[node] = DegreeBounds(before[0] - 1, before[1] - least, before[2] - most)

    def _join(self, left: Part, right: Part, rest: dict[int, DegreeBounds], max_pairs: int) -> Part:
        nodes = left.frontier + [node for node in right.frontier if node not in left.frontier]
        bounds = [rest[node] for node in nodes]
        overlap = Overlap(
            places=tuple([nodes.index(node) for node in right.frontier]),
            least=tuple([2 - bound.most if bound.most < 2 else 0 for bound in bounds]),
            most=tuple([2 - bound.least for bound in bounds]),
            forgotten=tuple([bound.parts == 0 for bound in bounds]),
            may_close=left.inner + right.inner + len(nodes) == self.size,
        )
        joined = self.joiner.join(left.table, right.table, overlap, max_pairs)
        if not joined.table.size:
            raise Impossible
        frontier = [nodes[column] for column in joined.columns]
        inner = left.inner + right.inner + sum(overlap.forgotten)
        if self.joiner.unranking:
            return Part(frontier, joined.table, inner, (left, right), overlap=overlap, keys=joined.keys)
        if self.joiner.counting:
            return Part(frontier, joined.table, inner)
        return Part(frontier, joined.table, inner, (left, right), joined.pairs)

    def _prune(self, nodes: list[int]) -> set[int]:
        """Drop the rows that would give a node too few edges or too many, and follow the consequences."""
        affected: set[int] = set()
        while nodes:
            check_time()
            node = nodes.pop()
            for part in list(self.at[node]):
                if self._has_useless_rows(part, node):
                    affected.update(part.frontier)
                    nodes += self._swap([part], self.merged([part], MAX_ROWS))
        return affected

    def _has_useless_rows(self, part: Part, node: int) -> bool:
        column = part.frontier.index(node)
        spread = part.table.most[column] - part.table.least[column]
        return self._least[node] + spread > 2 or self._most[node] - spread < 2

    def _swap(self, old: Sequence[Part], new: Part) -> list[int]:
        """Returns the nodes whose degree bounds have become tighter."""
        before = {node: (self._least[node], self._most[node]) for part in old for node in part.frontier}
        for part in old:
            self._remove(part)
        self._add(new)
        if new.inner == self.size:
            self.whole = new
        # One part gives a node two edges at most. So while all could give it four, the others can always
        # make up its degree, and no row is useless.
        return [
            node
            for node, (least, most) in before.items()
            if self._least[node] > least or self._most[node] < min(most, 4)
        ]

    def _add(self, part: Part) -> None:
        for node, least, most in zip(part.frontier, part.table.least, part.table.most, strict=True):
            self.at[node][part] = None
            self._least[node] += least
            self._most[node] += most
            neighbours = self.neighbours[node]
            for other in part.frontier:
                if other != node:
                    neighbours[other] = neighbours.get(other, 0) + 1

    def _remove(self, part: Part) -> None:
        for node, least, most in zip(part.frontier, part.table.least, part.table.most, strict=True):
            del self.at[node][part]
            self._least[node] -= least
            self._most[node] -= most
            neighbours = self.neighbours[node]
            for other in part.frontier:
                if other != node:
                    neighbours[other] -= 1
                    if not neighbours[other]:
                        del neighbours[other]
