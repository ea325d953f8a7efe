"""Join two cycles by a 2-exchange: drop an edge of each, and add two edges between them."""

import numpy as np

from cpknight.core.clock import check_time
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.patching.cycles import DisjointSets, TwoFactor

# A cycle seldom needs more than a few of its nodes tried, so the first passes try only a sample.
FIRST_SAMPLE = 8
SAMPLE_GROWTH = 6
ARCS_AT_A_TIME = 200_000


def join_by_exchanges(graph: Adjacency, mates: Ints, labels: Ints, seed: int) -> int:
    """Merge the labelled cycles in place for as long as any two allow it. Returns how many are left."""
    count = int(labels.max()) + 1
    factor, random = TwoFactor(mates), np.random.default_rng(seed)
    sample = FIRST_SAMPLE
    while count > 1:
        sizes = np.bincount(labels)
        shares = sample / np.maximum(sizes, 1)
        shares[sizes.argmax()] = 0  # Every exchange can be found from its smaller cycle.
        nodes = np.flatnonzero(random.random(len(labels), dtype=np.float32) < shares[labels])
        arcs = graph.arcs_from(nodes[np.argsort(sizes[labels[nodes]], kind="stable")])
        merged, before = DisjointSets(), count
        for first in range(0, len(arcs), ARCS_AT_A_TIME):
            check_time()
            for a, b, c, d, one, other in _exchanges(
                graph, mates, labels, arcs[first : first + ARCS_AT_A_TIME]
            ):
                if merged.find(one) != merged.find(other) and b in factor.of(a) and d in factor.of(c):
                    factor.exchange([(a, b), (c, d)], [(a, c), (b, d)])
                    count -= merged.join(one, other)
        if count < before:
            labels = np.unique([merged.find(cycle) for cycle in range(before)], return_inverse=True)[1][
                labels
            ]
        elif sample >= np.partition(sizes, -2)[-2]:
            break
        sample *= SAMPLE_GROWTH
    return count


def _exchanges(graph: Adjacency, mates: Ints, labels: Ints, arcs: Ints) -> list[list[int]]:
    """Squares a-b-d-c whose sides a-b and c-d lie on two cycles, with the labels of those cycles."""
    a, c = graph.tails[arcs], graph.heads[arcs]
    crossing = labels[a] != labels[c]
    a, c = a[crossing], c[crossing]
    b, d = mates[a][:, [0, 0, 1, 1]], mates[c][:, [0, 1, 0, 1]]
    arc, way = np.nonzero(graph.has_arcs(b, d))
    squares = np.column_stack([a[arc], b[arc, way], c[arc], d[arc, way], labels[a[arc]], labels[c[arc]]])
    # A few squares are enough for each pair of cycles. Any that are needed later turn up in the next pass.
    pairs = squares[:, 4].astype(np.int64) * len(labels) + squares[:, 5]
    order = np.argsort(pairs, kind="stable")
    spare = order[3:][pairs[order[3:]] == pairs[order[:-3]]]
    return list(np.delete(squares, spare, axis=0).tolist())
