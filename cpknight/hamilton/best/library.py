"""Rearrange the pieces of a cycle with fast-tsp, a Lin-Kernighan search.

The library takes a symmetric matrix of whole numbers below 2**16, and knows no required or missing edge.
So each piece becomes its two ends, with a free edge between them that is too good to leave out, and a
missing move costs the most that there is. In a directed graph, only a piece's last node has moves to the
others' first nodes, which is Jonker and Volgenant's transformation.
"""

import fast_tsp
import numpy as np
from numpy.typing import NDArray

from cpknight.core.clock import seconds_left
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.graphs.metrics import Floats
from cpknight.hamilton.best.round_trip import RoundTrip

_MOST = 2**16 - 1
# What every move costs on top of its own cost, if there are pieces to hold together.
_SURCHARGE = _MOST // 3
# Where the dearest move now in use is put in the range that is left. Much dearer ones count as missing.
_SHARE_IN_USE = 1 / 4


def rearranged(trip: RoundTrip, cycle: Ints, is_cut: Bools, seconds: float, threads: int) -> Ints:
    """A cycle, perhaps no better, that keeps each move from `cycle[i]` to the next unless `is_cut[i]`."""
    shift = -1 - int(is_cut.argmax())
    cycle, is_cut = np.roll(cycle, shift), np.roll(is_cut, shift)
    lasts = np.flatnonzero(is_cut)
    firsts = np.append(0, lasts[:-1] + 1)
    # The library's nodes are each piece's first node, and then the last nodes of those that need two.
    doubled = np.flatnonzero((firsts != lasts) | trip.directed)
    pieces = np.append(np.arange(len(firsts)), doubled)
    far_ends = np.arange(len(firsts), len(pieces))

    if trip.directed:
        costs = trip.costs(cycle[lasts, None], cycle[firsts])
        units = _in_units(costs, trip.steps(cycle)[is_cut], _SURCHARGE)
        matrix = np.block([[np.full_like(units, _MOST), units.T], [units, np.full_like(units, _MOST)]])
    else:
        ends = cycle[np.append(firsts, lasts[doubled])]
        costs = trip.costs(ends[:, None], ends)
        matrix = _in_units(costs, trip.steps(cycle)[is_cut], _SURCHARGE if len(doubled) else 0)
    matrix[doubled, far_ends] = matrix[far_ends, doubled] = 0
    np.fill_diagonal(matrix, 0)

    seconds = max(min(seconds, seconds_left()), 1e-3)  # The library refuses 0.
    found = np.array(fast_tsp.find_tour(matrix, seconds, threads))
    found = np.roll(found, -int(found.argmin()))
    if len(doubled) and doubled[0] == 0 and found[1] != len(firsts):
        found = np.roll(found[::-1], 1)  # The first piece keeps its direction.
    entered = found[np.sort(np.unique(pieces[found], return_index=True)[1])]
    stretches = np.split(cycle, firsts[1:])
    is_backward = (entered >= len(firsts)) & (not trip.directed)
    return np.concatenate(
        [
            stretches[piece][:: -1 if back else 1]
            for piece, back in zip(pieces[entered], is_backward, strict=True)
        ]
    )


def _in_units(costs: Floats, in_use: Floats, surcharge: int) -> NDArray[np.uint16]:
    finite = costs[np.isfinite(costs)]
    if not finite.size:
        return np.full(costs.shape, _MOST, dtype=np.uint16)
    least, room = finite.min(), _MOST - surcharge
    dearest = in_use.max() if np.isfinite(in_use).all() else finite.max()
    span = (dearest - least) / _SHARE_IN_USE or 1.0
    shares = np.minimum(costs - least, span) / span
    return np.asarray(np.rint(shares * room) + surcharge, dtype=np.uint16)
