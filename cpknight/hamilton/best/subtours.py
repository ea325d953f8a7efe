"""Find subtour cuts: sets of nodes that a fractional tour crosses less than twice."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, maximum_flow

from cpknight.core.clock import check_time
from cpknight.graphs.adjacency import Ints, grouped
from cpknight.graphs.metrics import Floats

# SciPy's flows are whole numbers, so a whole edge is this many units.
_UNITS = 10**6
# A cut that is violated by less than this hardly moves the bound.
_ENOUGH = int(1.99 * _UNITS)


def violated_cuts(size: int, edges: Ints, amounts: Floats) -> list[Ints]:
    """The smaller side of each of some violated cuts. There is one at least, if any cut is violated."""
    units = np.rint(amounts * _UNITS).astype(np.int32)
    edges, units = edges[units > 0], units[units > 0]
    count, parts = connected_components(_capacities(size, edges, units))
    if count > 1:
        sides = grouped(parts)
    else:
        # Some violated cut, if there is any, keeps the two ends of every whole edge on one side.
        is_whole = units >= _UNITS
        count, parts = connected_components(_capacities(size, edges[is_whole], units[is_whole]))
        is_between = parts[edges[:, 0]] != parts[edges[:, 1]]
        shrunk = _capacities(count, parts[edges[is_between]], units[is_between])
        sides = [np.flatnonzero(np.isin(parts, side)) for side in _small_cuts(shrunk)]
    return [side if 2 * len(side) <= size else np.setdiff1d(np.arange(size), side) for side in sides]


def _capacities(size: int, edges: Ints, units: Ints) -> Any:
    one_way = csr_array((units, edges.T.astype(np.int32)), shape=(size, size))
    return one_way + one_way.T


def _small_cuts(capacities: Any) -> list[Ints]:
    """A minimum cut between each node and its parent in a spanning tree, some edge of which any cut has."""
    order, parents = breadth_first_order(capacities, 0)
    sides: list[Ints] = []
    is_separated = np.zeros(len(order), dtype=bool)
    for node in order[1:].tolist():
        check_time()
        if is_separated[node]:
            continue
        flow = maximum_flow(capacities, node, int(parents[node]))
        if flow.flow_value < _ENOUGH:
            sides.append(breadth_first_order(capacities - flow.flow > 0, node, return_predecessors=False))
            is_inside = np.isin(np.arange(len(order)), sides[-1])
            is_separated |= is_inside != is_inside[np.maximum(parents, 0)]
    return sides


def violated_cuts_from(root: int, edges: Ints, amounts: Floats, visits: Floats) -> list[tuple[Ints, int]]:
    """The same where nodes are visited in part: sides without the root, each with a node that shows the lack.

    A cycle that visits both the root and that node crosses the cut twice.
    """
    units = np.rint(amounts * _UNITS).astype(np.int32)
    capacities = _capacities(len(visits), edges[units > 0], units[units > 0])
    needs = 2 * _UNITS * (visits + visits[root] - 1) - (2 * _UNITS - _ENOUGH)
    needs[root], is_separated, cuts = 0, np.zeros(len(visits), dtype=bool), []
    for node in np.argsort(-needs, kind="stable").tolist():
        check_time()
        if needs[node] > 0 and (flow := maximum_flow(capacities, node, root)).flow_value < needs[node]:
            # Of the minimum cuts, that nearest the root saves most rounds.
            room = capacities - flow.flow > 0
            cuts.append((np.setdiff1d(np.arange(len(visits)), breadth_first_order(room.T, root)[0]), node))
            if not is_separated[node]:
                cuts.append((breadth_first_order(room, node)[0], node))
                is_separated[cuts[-1][0]] = True
    # A side is given once, with the node that is visited most.
    return list({np.sort(side).tobytes(): (side, node) for side, node in reversed(cuts)}.values())
