"""Karp's patching: join disjoint cycles by the cheapest 2-exchanges."""

from collections.abc import Callable

import numpy as np

from cpknight.core.clock import check_time
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.graphs.metrics import Floats
from cpknight.hamilton.best.round_trip import RoundTrip


def cycles_in(size: int, edges: Ints, *, directed: bool) -> list[Ints]:
    """The cycles of edges of which each node has two or none."""
    graph = Adjacency.from_arcs(size, *edges.T) if directed else Adjacency.from_edges(size, edges)
    neighbours, cycles = graph.lists(), []
    seen: set[int] = set()
    for first in np.flatnonzero(graph.degrees).tolist():
        cycle, ahead = [], [first]
        while ahead := [node for node in ahead if node not in seen]:
            cycle.append(ahead[0])
            seen.add(ahead[0])
            ahead = neighbours[ahead[0]]
        cycles += [np.array(cycle)] if cycle else []
    return cycles


def joined(
    trip: RoundTrip,
    cycles: list[Ints],
    edges: Ints,
    turn_costs: Callable[[Ints, Ints, Ints], Floats] | None = None,
) -> list[Ints]:
    """The cycles, joined as far as they can be by exchanges that bring in one of `edges`.

    `turn_costs` gives what it costs, beside the moves, to pass from one node through a second to a third.
    """
    by_label = dict(enumerate(cycles))
    labels, beside = np.full(len(trip), -1), np.zeros((len(trip), 2), dtype=np.int64)

    def note(label: int) -> None:
        cycle = by_label[label]
        labels[cycle], beside[cycle] = label, np.column_stack([np.roll(cycle, 1), np.roll(cycle, -1)])

    for label in by_label:
        note(label)
    edges = edges[(labels[edges] >= 0).all(axis=1)]
    while len(edges := edges[labels[edges[:, 0]] != labels[edges[:, 1]]]):
        check_time()
        # The moves a-b and d-c give way to a-c and d-b. Without directions, b and d may be on either side.
        sides = np.array([[1, 0]] if trip.directed else [[1, 0], [1, 1], [0, 0], [0, 1]])
        a, c = edges.repeat(len(sides), axis=0).T
        b, d = beside[a, np.resize(sides[:, 0], len(a))], beside[c, np.resize(sides[:, 1], len(c))]
        extra = trip.costs(a, c) + trip.costs(d, b) - trip.costs(a, b) - trip.costs(d, c)
        extra[trip.among(trip.required, a, b) | trip.among(trip.required, d, c)] = np.inf
        if turn_costs is not None:
            able = np.flatnonzero(np.isfinite(extra))
            for nodes, old, new, is_after in (
                (a, b, c, True),
                (b, a, d, False),
                (c, d, a, False),
                (d, c, b, True),
            ):
                node, kept = nodes[able], beside[nodes[able]].sum(axis=1) - old[able]
                for other, sign in ((new[able], 1), (old[able], -1)):
                    extra[able] += sign * (
                        turn_costs(kept, node, other) if is_after else turn_costs(other, node, kept)
                    )
        if np.isinf(extra[best := extra.argmin()]):
            break
        label, other = labels[a[best]], by_label.pop(labels[c[best]])
        by_label[label] = np.append(
            _opened(by_label[label], b[best], a[best]), _opened(other, c[best], d[best])
        )
        note(label)
    return list(by_label.values())


def _opened(cycle: Ints, first: int, last: int) -> Ints:
    """The path round the cycle between two nodes that are next to each other."""
    path = np.roll(cycle, -int(np.argmax(cycle == first)))
    return path if path[-1] == last else np.roll(path[::-1], 1)
