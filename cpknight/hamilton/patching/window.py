"""Join cycles with the circuit model, in a window of the graph. Outside it every cycle stays as it is."""

import numpy as np

from cpknight.core.errors import Undecided
from cpknight.core.options import Options
from cpknight.core.outcomes import Refuted
from cpknight.graphs.adjacency import Adjacency, Ints
from cpknight.hamilton.patching.cycles import Cycles

# A window is only worth solving if it is easy. In conflicts, so that the same seed gives the same tour.
EFFORT = 3_000


def window_around(graph: Adjacency, mates: Ints, centre: int, size: int) -> Ints:
    """About `size` nodes near `centre`, with their mates, so that it holds an edge of each cycle it meets."""
    inside = np.zeros(len(graph), dtype=bool)
    inside[centre] = True
    layer, room = np.array([centre]), size // 2
    while len(layer) and room > 0:
        # A node next to everything would scatter the window, so it is taken in but not spread from.
        near = np.unique(graph.heads[graph.arcs_from(layer[graph.degrees[layer] <= size])])
        layer = near[~inside[near]][:room]
        inside[layer] = True
        room -= len(layer)
    inside[mates[inside]] = True
    return np.flatnonzero(inside)


def join_in_window(graph: Adjacency, mates: Ints, cycles: Cycles, window: Ints, options: Options) -> bool:
    """Make one cycle of all that pass through the window, if the model can."""
    from cpknight.cpsat.parameters import LEAN
    from cpknight.hamilton.circuit_constraint import find_cycle

    arcs = graph.arcs_from(window)
    arcs = arcs[np.isin(graph.heads[arcs], window) & (graph.tails[arcs] < graph.heads[arcs])]
    edges = np.searchsorted(window, np.column_stack([graph.tails[arcs], graph.heads[arcs]])).tolist()
    # Each stretch of a cycle outside the window shrinks to one node, which stands for a mate of either end.
    stands_for: dict[tuple[int, int], int] = {}
    stretches = _stretches_outside(cycles, window)
    for middle, (before, first, last, after) in enumerate(stretches, len(window)):
        for end, mate in zip(np.searchsorted(window, [before, after]).tolist(), (first, last), strict=True):
            edges.append([end, middle])
            stands_for[end, middle] = mate
    small = Adjacency.from_edges(len(window) + len(stretches), edges)
    try:
        order = find_cycle(small, options, {**LEAN, "max_number_of_conflicts": EFFORT})
    except Undecided:
        return False
    if isinstance(order, Refuted):
        return False
    for step, node in enumerate(order):
        if node < len(window):
            sides = order[step - 1], order[(step + 1) % len(order)]
            mates[window[node]] = [stands_for[node, s] if s >= len(window) else window[s] for s in sides]
    return True


def _stretches_outside(cycles: Cycles, window: Ints) -> list[list[int]]:
    """The first and last node of each stretch, between the window's nodes before and after it."""
    here = np.sort(cycles.positions[window])
    labels = cycles.labels[cycles.order[here]]
    firsts, sizes = cycles.firsts[labels], cycles.sizes[labels]
    there = np.where(
        labels == np.append(labels[1:], -1), np.roll(here, -1), here[np.searchsorted(here, firsts)]
    )
    places = (np.column_stack([here, here + 1, there - 1, there]) - firsts[:, None]) % sizes[:, None]
    places += firsts[:, None]
    return list(cycles.order[places[places[:, 1] != there]].tolist())
