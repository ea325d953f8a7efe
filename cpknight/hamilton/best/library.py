"""Rearrange the pieces of a cycle with fast-tsp, a Lin-Kernighan search.

The library takes a symmetric matrix of whole numbers below 2**16, and knows no required or missing edge.
So each piece becomes its two ends, with a free edge between them that is too good to leave out, and a
missing move costs the most that there is. In a directed graph, only a piece's last node has moves to the
others' first nodes, which is Jonker and Volgenant's transformation.
"""

from collections.abc import Callable
from typing import NamedTuple

import fast_tsp
import numpy as np
from numpy.typing import NDArray

from cpknight.core.clock import seconds_left
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.graphs.metrics import Floats

_MOST = 2**16 - 1
# What every move costs on top of its own cost, if there are pieces to hold together.
_SURCHARGE = _MOST // 3
# Where the dearest move now in use is put in the range that is left. Much dearer ones count as missing.
_SHARE_IN_USE = 1 / 4


class Effort(NamedTuple):
    seconds: float
    threads: int
    is_clustered: bool = False  # Then alpha-nearness picks better neighbours than distance, at a price.


def rearranged(
    cycle: Ints, is_cut: Bools, costs: Callable[[Ints, Ints], Floats], effort: Effort, *, directed: bool
) -> Ints:
    """A cycle, perhaps no better, that keeps each move from `cycle[i]` to the next unless `is_cut[i]`."""
    in_use = costs(cycle, np.roll(cycle, -1))[is_cut]
    shift = -1 - int(is_cut.argmax())
    cycle, lasts = np.roll(cycle, shift), np.flatnonzero(np.roll(is_cut, shift))
    firsts = np.append(0, lasts[:-1] + 1)
    # The library's nodes are each piece's first node, and then the last nodes of those that need two.
    doubled = np.flatnonzero((firsts != lasts) | directed)
    piece_of = np.append(np.arange(len(firsts)), doubled)

    if directed:
        units = _in_units(costs(cycle[lasts, None], cycle[firsts]), in_use, _SURCHARGE)
        matrix = np.block([[np.full_like(units, _MOST), units.T], [units, np.full_like(units, _MOST)]])
    else:
        ends = cycle[np.append(firsts, lasts[doubled])]
        matrix = _in_units(costs(ends[:, None], ends), in_use, _SURCHARGE if len(doubled) else 0)
    far_ends = np.arange(len(firsts), len(piece_of))
    matrix[doubled, far_ends] = matrix[far_ends, doubled] = 0
    np.fill_diagonal(matrix, 0)

    found = _find_tour(matrix, effort)
    # Each piece is taken whole, from the end that the library reached first, even if it split the piece.
    entries = found[np.sort(np.unique(piece_of[found], return_index=True)[1])]
    pieces = np.split(cycle, firsts[1:])
    return np.concatenate(
        [pieces[piece_of[end]][:: 1 if directed or end < len(firsts) else -1] for end in entries.tolist()]
    )


def _find_tour(matrix: NDArray[np.uint16], effort: Effort) -> Ints:
    """From node 0, and by its free edge if it has one."""
    seconds = max(min(effort.seconds, seconds_left()), 1e-3)  # The library refuses 0.
    found = fast_tsp.find_tour(matrix, seconds, effort.threads, "alpha" if effort.is_clustered else "auto")
    tour = np.roll(found, -found.index(0))
    return tour if matrix[0, tour[1]] <= matrix[0, tour[-1]] else np.roll(tour[::-1], 1)


def _in_units(costs: Floats, in_use: Floats, surcharge: int) -> NDArray[np.uint16]:
    finite = costs[np.isfinite(costs)]
    if not finite.size:
        return np.full(costs.shape, _MOST, dtype=np.uint16)
    least, room = finite.min(), _MOST - surcharge
    dearest = in_use.max() if np.isfinite(in_use).all() else finite.max()
    span = (dearest - least) / _SHARE_IN_USE or 1.0
    shares = np.minimum(costs - least, span) / span
    return np.asarray(np.rint(shares * room) + surcharge, dtype=np.uint16)
