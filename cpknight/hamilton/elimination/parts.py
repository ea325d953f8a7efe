"""A graph as parts that share boundary nodes: at first a part for each edge, in the end a single one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cpknight.core.clock import check_time
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.elimination.forcing import without_excluded_edges
from cpknight.hamilton.elimination.joiner import Joiner
from cpknight.hamilton.elimination.tables import MAX_ROWS, Seam, Table, TooWide
from cpknight.hamilton.patching.cycles import Edge

MAX_EDGES = 500_000
ROWS_PER_COLUMN = 10  # In a model, a column's own rules weigh about as much as this many of its cells.


class Impossible(Exception):
    """The graph is proved to have no Hamiltonian cycle."""


@dataclass(eq=False, slots=True)
class Part:
    """Some of the graph's edges. `boundary` names the table's columns; `inner` nodes are in no other part."""

    boundary: list[int]
    table: Table
    inner: int = 0
    halves: tuple[Part, Part] | None = None
    pairs: Ints | None = None  # For each row, a row of each half that together give it.
    weight: int = field(init=False)  # The size of a model of this part, or of its halves if that is less.

    def __post_init__(self) -> None:
        self.weight = self.own_weight
        if self.halves is not None:
            self.weight = min(self.weight, self.halves[0].weight + self.halves[1].weight)

    @property
    def own_weight(self) -> int:
        return (self.table.size + ROWS_PER_COLUMN) * len(self.boundary)

    def edges(self, row: int) -> Iterator[Edge]:
        """The edges of one set of paths that `row` stands for."""
        stack = [(self, row)]
        while stack:
            part, row = stack.pop()
            if part.halves is not None and part.pairs is not None:
                stack.extend(zip(part.halves, part.pairs[row].tolist(), strict=True))
            elif part.boundary and part.table.degrees[row, 0]:
                yield part.boundary[0], part.boundary[1]


def mates_from(edges: Ints) -> Ints:
    """Each node's two neighbours, from the edges of a cover by cycles."""
    return Adjacency.from_edges(edges.size // 2, edges).heads.reshape(-1, 2)


class Supply(NamedTuple):
    """How many parts meet at a node, and the least and the most edges that they can give it together."""

    parts: int
    least: int
    most: int


class Parts:
    """The parts of one graph. Its methods raise `Impossible` as soon as a table rules out a cycle."""

    def __init__(self, graph: Adjacency, joiner: Joiner) -> None:
        self.size = len(graph)
        if len(graph.heads) > 2 * MAX_EDGES:
            raise TooWide(f"the graph has more than {MAX_EDGES:,} edges")
        graph = without_excluded_edges(graph)
        if self.size < 3 or graph.degrees.min() < 2:
            raise Impossible
        self.joiner = joiner
        self.whole: Part | None = None  # The part that covers every node, once there is one.
        self.at: list[dict[Part, None]] = [{} for _ in range(self.size)]  # Sets, with a repeatable order.
        self.neighbours: list[dict[int, int]] = [{} for _ in range(self.size)]  # With the parts in common.
        self._least = [0] * self.size
        self._most = [0] * self.size
        for edge in graph.edges().tolist():
            check_time()
            self._add(Part(edge, joiner.edge))
        self._prune([node for node in range(self.size) if self._most[node] == 2])

    def __iter__(self) -> Iterator[Part]:
        return iter({part: None for parts in self.at for part in parts})

    def nodes(self) -> list[int]:
        """The nodes that are still on a boundary."""
        return [node for node, parts in enumerate(self.at) if parts]

    def simplest(self) -> list[Part]:
        """The parts in the order of their nodes, with the mergers undone that only enlarge a model."""
        stack, kept = list(self), []
        while stack:
            part = stack.pop()
            if part.halves is not None and part.weight < part.own_weight:
                stack += part.halves
            elif part.boundary:
                kept.append(part)
        return sorted(kept, key=lambda part: min(part.boundary))

    def merged(self, parts: Iterable[Part], max_pairs: int) -> Part:
        """One part with the edges of them all. It is only a proposal until `replace` is called."""
        whole, *others = sorted(parts, key=lambda part: part.table.size)
        rest: dict[int, Supply] = {}
        self._leave_out(whole, rest)
        for part in others or [Part([], self.joiner.nothing)]:
            self._leave_out(part, rest)
            whole = self._join(whole, part, rest, max_pairs)
        return whole

    def replace(self, old: Sequence[Part], new: Part) -> set[int]:
        """Swap parts for their merger, and prune the tables around it. Returns the nodes affected."""
        affected = {node for part in old for node in part.boundary}
        return affected | self._prune(self._swap(old, new))

    def _leave_out(self, part: Part, rest: dict[int, Supply]) -> None:
        """Take a part's share away from what the rest of the graph can supply."""
        for node, least, most in zip(part.boundary, part.table.least, part.table.most, strict=True):
            before = rest.get(node) or (len(self.at[node]), self._least[node], self._most[node])
            rest[node] = Supply(before[0] - 1, before[1] - least, before[2] - most)

    def _join(self, left: Part, right: Part, rest: dict[int, Supply], max_pairs: int) -> Part:
        nodes = left.boundary + [node for node in right.boundary if node not in left.boundary]
        supplies = [rest[node] for node in nodes]
        seam = Seam(
            places=tuple([nodes.index(node) for node in right.boundary]),
            least=tuple([2 - supply.most if supply.most < 2 else 0 for supply in supplies]),
            most=tuple([2 - supply.least for supply in supplies]),
            inner=tuple([supply.parts == 0 for supply in supplies]),
            may_close=left.inner + right.inner + len(nodes) == self.size,
        )
        joined = self.joiner.join(left.table, right.table, seam, max_pairs)
        if not joined.table.size:
            raise Impossible
        boundary = [nodes[column] for column in joined.columns]
        inner = left.inner + right.inner + sum(seam.inner)
        if self.joiner.counting:
            return Part(boundary, joined.table, inner)
        return Part(boundary, joined.table, inner, (left, right), joined.pairs)

    def _prune(self, nodes: list[int]) -> set[int]:
        """Drop the rows that would give a node too few edges or too many, and follow the consequences."""
        affected: set[int] = set()
        while nodes:
            check_time()
            node = nodes.pop()
            for part in list(self.at[node]):
                if self._has_useless_rows(part, node):
                    affected.update(part.boundary)
                    nodes += self._swap([part], self.merged([part], MAX_ROWS))
        return affected

    def _has_useless_rows(self, part: Part, node: int) -> bool:
        column = part.boundary.index(node)
        spread = part.table.most[column] - part.table.least[column]
        return self._least[node] + spread > 2 or self._most[node] - spread < 2

    def _swap(self, old: Sequence[Part], new: Part) -> list[int]:
        """Returns the nodes whose supply has become tighter."""
        before = {node: (self._least[node], self._most[node]) for part in old for node in part.boundary}
        for part in old:
            self._remove(part)
        self._add(new)
        if new.inner == self.size:
            self.whole = new
        # A table's degrees spread over two at most, so a supply of four or more prunes nothing.
        return [
            node
            for node, (least, most) in before.items()
            if self._least[node] > least or self._most[node] < min(most, 4)
        ]

    def _add(self, part: Part) -> None:
        for node, least, most in zip(part.boundary, part.table.least, part.table.most, strict=True):
            self.at[node][part] = None
            self._least[node] += least
            self._most[node] += most
            neighbours = self.neighbours[node]
            for other in part.boundary:
                if other != node:
                    neighbours[other] = neighbours.get(other, 0) + 1

    def _remove(self, part: Part) -> None:
        for node, least, most in zip(part.boundary, part.table.least, part.table.most, strict=True):
            del self.at[node][part]
            self._least[node] -= least
            self._most[node] -= most
            neighbours = self.neighbours[node]
            for other in part.boundary:
                if other != node:
                    neighbours[other] -= 1
                    if not neighbours[other]:
                        del neighbours[other]
