"""Karp's patching: join disjoint cycles by the cheapest 2-exchanges."""

import numpy as np

from cpknight.core.clock import check_time
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.best.round_trip import RoundTrip


def joined(trip: RoundTrip, cycles: list[Ints], edges: Ints) -> list[Ints]:
    """Undirected cycles, joined as far as they can be by exchanges that bring in one of `edges`."""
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
        # The edges a-b and c-d give way to a-c and b-d. There are two choices each for b and d.
        a, c = edges.repeat(4, axis=0).T
        b, d = beside[a, np.resize([0, 0, 1, 1], len(a))], beside[c, np.resize([0, 1], len(c))]
        extra = trip.costs(a, c) + trip.costs(b, d) - trip.costs(a, b) - trip.costs(c, d)
        extra[trip.among(trip.required, a, b) | trip.among(trip.required, c, d)] = np.inf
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
