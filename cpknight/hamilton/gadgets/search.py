"""Search the gadgets' rows for a single cycle, and beside that for one with each of their symmetries.

A symmetry of order two halves the number of choices, which takes the square root of the work. A search
with a symmetry proves nothing when it fails.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from cpknight.core.outcomes import GaveUp, Refuted
from cpknight.core.race import Steps, favoured, interleaved
from cpknight.graphs.adjacency import Adjacency, Bools, Ints
from cpknight.hamilton.elimination.parts import Part, mates_from
from cpknight.hamilton.gadgets.backtracking import Backtracking
from cpknight.hamilton.gadgets.equations import Choice, Equations
from cpknight.hamilton.gadgets.finding import as_parts, find_gadgets
from cpknight.hamilton.gadgets.ordering import promising_orders
from cpknight.hamilton.gadgets.symmetries import row_orbits
from cpknight.hamilton.patching.cycles import walk_cycle

MOST_CELLS = 50_000  # In all the tables together.
LONG_WORK = 200  # A search with a tenth of this forecast gets ten times the turns of its rivals.
HOPELESS_WORK = 3e7
FORECAST_ERROR = 4  # A search keeps that favour until it has overrun its forecast by this factor.
MOST_ORDERS, WORK_PER_ORDER = 20, 5
WORK_PER_EDGE, WORK_PER_COVER = 2e-4, 4e-4


def gadget_steps(graph: Adjacency, seed: int) -> Steps[Ints | Refuted]:
    """Raises `GaveUp` if the graph has no gadgets, or if every search of them is hopeless."""
    yield len(graph.heads) / 2 * WORK_PER_EDGE  # The rivals may do as much first as it takes to get ready.
    parts = as_parts(graph, find_gadgets(graph))
    if sum(part.table.rows.size for part in parts) > MOST_CELLS:
        raise GaveUp
    searches = {f"symmetry {n}": _symmetric_steps(parts, o, seed) for n, o in enumerate(row_orbits(parts))}
    searches["plain"] = _steps(parts, np.arange(sum(part.table.size for part in parts)), seed)
    return (yield from interleaved(searches))[1]


def _symmetric_steps(parts: Sequence[Part], orbits: Ints, seed: int) -> Steps[Ints | Refuted]:
    if isinstance(cycle := (yield from _steps(parts, orbits, seed)), Refuted):
        raise GaveUp
    return cycle


def _steps(parts: Sequence[Part], orbits: Ints, seed: int) -> Steps[Ints | Refuted]:
    equations, rng = Equations(parts, orbits), np.random.default_rng(seed)
    if not (orders := promising_orders(parts, equations.choices, MOST_ORDERS, rng)):
        raise GaveUp
    backtracking = Backtracking(equations)
    order, work = yield from _best_order(backtracking, orders, rng)
    links = np.array(list(_links(parts, equations.choices))).reshape(-1, 3)
    search = backtracking.search(order, partial(_is_one_cycle, links))
    holds = yield from favoured(FORECAST_ERROR * work, max(1, LONG_WORK / work), search)
    if isinstance(holds, Refuted):
        return holds
    rows = (int(holds[list(choice)].argmax()) for choice in equations.choices)
    edges = [edge for part, row in zip(parts, rows, strict=True) for edge in part.edges(row)]
    return walk_cycle(mates_from(np.array(edges)))


def _best_order(
    backtracking: Backtracking, orders: list[list[Choice]], rng: np.random.Generator
) -> Steps[tuple[list[Choice], float]]:
    """An order and its forecast. The longer the search will be, the more orders are worth a forecast."""
    best, least = orders[0], math.inf
    for tried, order in enumerate(orders):
        if tried * WORK_PER_ORDER > least:
            break
        if (work := (yield from backtracking.forecast(order, min(least, HOPELESS_WORK), rng))) < least:
            best, least = order, work
        if least > HOPELESS_WORK:
            raise GaveUp
    return best, least


def _links(parts: Sequence[Part], choices: Sequence[Choice]) -> Iterator[tuple[int, int, int]]:
    """The two ends of each path of each row, and the row's literal."""
    for part, choice in zip(parts, choices, strict=True):
        for literal, row in zip(choice, part.table.rows.tolist(), strict=True):
            for column, mate in enumerate(row):
                if mate > column:
                    yield part.frontier[column], part.frontier[mate], literal


def _is_one_cycle(links: Ints, holds: Bools) -> Steps[bool]:
    yield WORK_PER_COVER
    nodes, ends = np.unique(links[holds[links[:, 2]], :2], return_inverse=True)
    return not len(nodes) or Adjacency.from_edges(len(nodes), ends).components()[0] == 1
