"""Find a cycle in a directed graph by rotating a path, as Angluin and Valiant do. It never proves anything.

Patching and subtour cuts both work on covers by cycles. In a directed graph that is nearly planar, two
cycles that turn opposite ways cannot be joined by any local change. A path can swallow either.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from contextlib import suppress
from itertools import count

import numpy as np

from cpknight.core.outcomes import GaveUp
from cpknight.core.race import Steps
from cpknight.graphs.adjacency import Adjacency, Ints

GREED = 0.95  # The chance that the path grows when it can.
DAMPING = 0.7  # Each loose cycle makes it this much less likely that one more is split off.
MOVES_PER_STEP = 2_000
FIRST_MOVES_PER_NODE = 100
WORK_PER_MOVE, WORK_PER_MOVE_AND_NODE = 1e-6, 4e-9


def forced_pairs(graph: Adjacency) -> Ints | None:
    """If the graph is a directed one in disguise, its nodes in pairs: a way in, and a way out.

    That is so if it has two colours, and edges that every cycle must use pair off all its nodes. A cycle then
    takes every such edge from the same colour to the other.
    """
    from scipy.sparse.csgraph import maximum_bipartite_matching

    if (colours := graph.colours) is None:
        return None
    forced = graph.keeping((graph.degrees[graph.tails] == 2) | (graph.degrees[graph.heads] == 2))
    partners = maximum_bipartite_matching(forced.matrix(), perm_type="column")
    return np.column_stack([np.flatnonzero(colours), partners[colours]]) if partners.min() >= 0 else None


def rotation_steps(graph: Adjacency, pairs: Ints, seed: int) -> Steps[Ints]:
    """Search the directed graph whose nodes are the `forced_pairs`, and which must have no dead end.

    Each restart has twice the patience.
    """
    numbers = {way_in: number for number, way_in in enumerate(pairs[:, 0].tolist())}
    successors = [
        [numbers[other] for other in graph.neighbours(way_out) if other != way_in]
        for way_in, way_out in pairs.tolist()
    ]
    uniform = random.Random(seed).random
    for restart in count():
        with suppress(GaveUp):
            order = yield from _rotate(successors, FIRST_MOVES_PER_NODE * len(pairs) << restart, uniform)
            break
    return pairs[order].ravel()


def _rotate(successors: list[list[int]], moves: int, uniform: Callable[[], float]) -> Steps[list[int]]:
    """Keep one path, with every other node alone or on a loose cycle, and follow arcs from the path's end.

    An arc to a loose cycle adds all of it to the path. An arc back into the path splits a loose cycle off.
    """
    size = len(successors)
    path = [int(uniform() * size)]
    loose: list[list[int] | None] = [[node] for node in range(size)]  # Each node's cycle, if off the path.
    loose[path[0]], loose_cycles = None, 0
    for move in range(1, moves):
        if move % MOVES_PER_STEP == 0:
            yield MOVES_PER_STEP * (WORK_PER_MOVE + size * WORK_PER_MOVE_AND_NODE)
        choices = successors[path[-1]]
        if len(path) == size and path[0] in choices:
            return path
        if uniform() < GREED:
            choices = [node for node in choices if loose[node]] or choices
        target = choices[int(uniform() * len(choices))]
        if cycle := loose[target]:
            entry = cycle.index(target)
            path += cycle[entry:] + cycle[:entry]
            loose_cycles -= len(cycle) > 1
            for node in cycle:
                loose[node] = None
        elif target == path[0]:
            path.append(path.pop(0))  # The path closes too soon, and is opened again one node on.
        elif uniform() < DAMPING ** (loose_cycles - 1):
            entry = path.index(target)
            path, cycle = path[:entry], path[entry:]
            loose_cycles += 1
            for node in cycle:
                loose[node] = cycle
    raise GaveUp
