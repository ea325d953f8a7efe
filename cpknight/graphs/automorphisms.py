"""The automorphisms of a graph with coloured nodes and arcs, and the orbits of its subgraphs under them.

The group can be astronomically large, so its generators stand for it. nauty finds them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from cpknight.core.clock import check_time, paced
from cpknight.core.errors import NotApplicable, TooLarge
from cpknight.core.limits import check_limit
from cpknight.graphs import nauty
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.graphs.network import Network

# nauty keeps a bit for every pair of nodes.
MAX_NODES, MAX_ARCS = 20_000, 2_000_000
MAX_LISTED, MAX_LISTED_NUMBERS = 5_000, 2_000_000
MAX_ORBIT_BYTES = 1_000_000_000
_BYTES_PER_KEY = 100  # What a set spends on a member, beside the member's own data.
_NUMBERS_AT_A_TIME = 100_000
_SUBJECT = "the graph whose automorphisms are sought"


class ColouredGraph:
    """Whatever is added to it, every automorphism has to keep. A colour is any hashable value."""

    def __init__(self, size: int) -> None:
        check_limit(size, MAX_NODES, "nodes", _SUBJECT)
        self._size = size
        self._nodes: list[list[Hashable]] = [[] for _ in range(size)]
        self._arcs: dict[tuple[int, int], list[Hashable]] = defaultdict(list)

    def colour_nodes(self, nodes: Sequence[int] | Ints, colour: Hashable) -> None:
        """These nodes may only swap with each other. A node that is listed twice has the colour twice."""
        for node in paced(nodes):
            self._nodes[node].append(colour)

    def add_nodes(self, count: int, colour: Hashable) -> Ints:
        """Helpers, which tie other nodes together and do not appear in the generators."""
        self._nodes += [[("helper", colour)] for _ in range(count)]
        return np.arange(len(self._nodes) - count, len(self._nodes))

    def add_arcs(self, tails: Ints, heads: Ints, colour: Hashable, values: Iterable[Hashable] = ()) -> None:
        """Arcs of one colour, or of a shade of it for each of the `values`."""
        check_limit(len(self._arcs) + len(tails), MAX_ARCS, "arcs", _SUBJECT)
        arcs = zip(tails.tolist(), heads.tolist(), strict=True)
        for arc, value in paced(zip(arcs, values or repeat(None), strict=False)):
            self._arcs[arc].append((colour, value))

    def add_moves(
        self, moves: Network, colour: Hashable, graph: Any = None, weight: str | None = None
    ) -> None:
        """The network's arcs, each with its `weight` in the networkx `graph`, if there is one."""
        tails, heads = moves.adjacency.tails, moves.adjacency.heads
        check_limit(len(tails), MAX_ARCS, "arcs", _SUBJECT)
        weights: Iterable[Hashable] = ()
        if weight is not None:
            pairs = zip(moves.labels(tails), moves.labels(heads), strict=True)
            weights = (graph[tail][head][weight] for tail, head in pairs)
        self.add_arcs(tails, heads, colour, weights)

    def generators(self) -> list[Ints]:
        """Permutations of the nodes from which every automorphism can be composed."""
        colours, edges = self._in_layers()
        images = (np.array(image[: self._size]) for image in paced(nauty.generators(colours, edges)))
        return [image for image in images if (image != np.arange(self._size)).any()]

    def automorphisms(self) -> Ints:
        """A row for each member of the group. Raises `NotApplicable` if there are too many."""
        generators, most = self.generators(), min(MAX_LISTED, MAX_LISTED_NUMBERS // self._size)
        members = [np.arange(self._size)]
        seen = {members[0].tobytes()}
        for member in paced(members):
            for generator in generators:
                if (key := (product := generator[member]).tobytes()) not in seen:
                    seen.add(key)
                    members.append(product)
            if len(members) > most:
                raise NotApplicable(f"there are more than {most:,} automorphisms, too many to list")
        return np.array(members)

    def _in_layers(self) -> tuple[list[int], list[list[int]]]:
        """The same as an undirected graph in which only nodes have colours, as nauty wants it.

        Each bit of the number of an arc's colour has a layer, with a copy of every node tied to the original.
        If the arcs with that bit are not all two-way, they run from one such layer to a second. A plain
        undirected graph stays as it is.
        """
        size = len(self._nodes)
        numbers = _numbered(map(frozenset, self._arcs.values())) + 1
        arcs, nodes = np.array(list(self._arcs), dtype=np.int64).reshape(-1, 2), np.arange(size)
        edges, layers = [np.empty((0, 2), dtype=np.int64)], 1
        for bit in range(int(numbers.max(initial=0)).bit_length()):
            check_time()
            chosen = arcs[numbers >> bit & 1 == 1]
            is_two_way = Adjacency.from_arcs(size, *chosen.T).has_arcs(*chosen.T[::-1]).all()
            tail_layer = 0 if is_two_way and not bit else layers
            head_layer = tail_layer + (not is_two_way)
            chosen = chosen[chosen[:, 0] < chosen[:, 1]] if is_two_way else chosen
            edges.append(chosen + np.array([tail_layer, head_layer]) * size)
            layers = head_layer + 1
        check_limit(layers * size, MAX_NODES, "nodes once its weights and rules are drawn as edges", _SUBJECT)
        edges += [np.column_stack([nodes, nodes + layer * size]) for layer in range(1, layers)]
        own = _numbered(frozenset((mark, marks.count(mark)) for mark in marks) for marks in self._nodes)
        return np.append(own, size + np.arange(1, layers).repeat(size)).tolist(), np.vstack(edges).tolist()


def _numbered(values: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in paced(values)], dtype=np.int64)


def loops(nodes: Ints) -> Ints:
    """The subgraph of these nodes alone."""
    return np.column_stack([nodes, nodes])


class Orbits:
    """Sorts subgraphs into orbits. A subgraph is its arcs, a row each, with a loop for a node by itself."""

    def __init__(self, generators: list[Ints], *, directed: bool) -> None:
        self._generators, self._directed = [image.astype(np.int32) for image in generators], directed
        self._expected: set[bytes] = set()

    def is_new(self, arcs: Ints) -> bool:
        """Whether no earlier subgraph is in its orbit. Each may be asked about once."""
        subgraph = self._sorted(arcs.astype(np.int32)[None])
        is_new = (key := subgraph.tobytes()) not in self._expected
        if is_new and len(arcs):
            self._expect_orbit(subgraph)
        self._expected.discard(key)
        return is_new

    def _expect_orbit(self, subgraph: Ints) -> None:
        """A search in which the generators are the moves."""
        self._expected.add(subgraph.tobytes())
        waiting, batch = [subgraph[0]], max(1, _NUMBERS_AT_A_TIME // subgraph.size)
        while waiting:
            subgraphs = np.array([waiting.pop() for _ in range(min(batch, len(waiting)))])
            for generator in self._generators:
                check_time()
                for image in self._sorted(generator[subgraphs]):
                    if (key := image.tobytes()) not in self._expected:
                        self._expected.add(key)
                        waiting.append(np.frombuffer(key, dtype=np.int32).reshape(-1, 2))
            if len(self._expected) * (subgraph.nbytes + _BYTES_PER_KEY) > MAX_ORBIT_BYTES:
                raise TooLarge(
                    f"the classes have more than {len(self._expected):,} members, which is too many to hold"
                )

    def _sorted(self, subgraphs: Ints) -> Ints:
        """One way to write each of a batch of subgraphs."""
        arcs = np.ascontiguousarray(subgraphs if self._directed else np.sort(subgraphs, axis=2))
        return np.sort(arcs.view(np.int64), axis=1).view(np.int32)
