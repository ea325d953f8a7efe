"""Brief searches on sets of bits, which settle a tiny problem before any larger method could get going."""

import random
from collections.abc import Iterator

from cpknight.baselines.rows import Rows
from cpknight.boards.adjacency import Adjacency
from cpknight.problems import Options, Placement, Queens

MOST_NODES = 50
MOST_CELLS = 100
STEPS = 1_000


class NotTiny(Exception):
    """The problem is too large, or the steps ran out."""


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def _spend(steps: Iterator[int]) -> None:
    if next(steps, None) is None:
        raise NotTiny


def _tie_breaks(count: int, options: Options) -> list[float]:
    chance = random.Random(options.seed)
    return [chance.random() for _ in range(count)]


def find_cycle(graph: Adjacency, options: Options) -> list[int] | None:
    """A Hamiltonian cycle of an undirected graph, or None if there is none."""
    return next(list_cycles(graph, options, STEPS), None)


def list_cycles(graph: Adjacency, options: Options, patience: int) -> Iterator[list[int]]:
    """Each cycle once, for as long as each takes no more than `patience` steps to find."""
    if len(graph) > MOST_NODES:
        raise NotTiny
    near = [sum(1 << other for other in others) for others in graph.lists()]
    tie_breaks = _tie_breaks(len(graph), options)
    home, steps = int(graph.degrees.argmin()), iter(range(patience))

    def onward(node: int, unvisited: int) -> Iterator[list[int]]:
        if not unvisited and near[home] >> node & 1:
            yield [node]
        if not near[home] & unvisited:
            return
        _spend(steps)
        # A neighbour that is passed over needs two other ways out. So one that has fewer must come next,
        # and two such are a dead end.
        exits = {
            other: (near[other] & unvisited).bit_count() + (near[home] >> other & 1)
            for other in _members(near[node] & unvisited)
        }
        urgent = [other for other in exits if exits[other] < 2]
        if len(urgent) < 2:
            for other in urgent or sorted(exits, key=lambda other: exits[other] + tie_breaks[other]):
                yield from ([node, *rest] for rest in onward(other, unvisited - (1 << other)))

    away = (1 << len(graph)) - 1 - (1 << home)
    for first in sorted(_members(near[home]), key=tie_breaks.__getitem__):
        near[home] -= 1 << first  # No later cycle may end by this edge: it would be one of these, reversed.
        for rest in onward(first, away - (1 << first)):
            yield [home, *rest]
            steps = iter(range(patience))


def find_placement(problem: Queens, options: Options) -> Placement | None:
    """A placement, or None if there is none. The placed pieces must be at peace."""
    if problem.size > MOST_CELLS or problem.number == "max":
        raise NotTiny
    rows, steps = Rows(problem, options), iter(range(STEPS))
    tie_breaks = _tie_breaks(problem.size, options)
    free_rows = [rows[row] for row in rows.free]
    lines_of = {cell: rows.lines_through(cell).tolist() for cell in rows.placed}
    for row in free_rows:
        lines_of.update(zip(row.cells.tolist(), row.lines.tolist(), strict=True))
    cells_on = [0] * rows.line_count
    for cell, lines in lines_of.items():
        for line in lines:
            cells_on[line] |= 1 << cell

    def beside(cell: int, choices: list[int]) -> list[int]:
        """What is left of each row once `cell` is taken."""
        attacked = 0
        for line in lines_of[cell]:
            attacked |= cells_on[line]
        return [left for row in choices if (left := row & ~attacked)]

    def place(needed: int, choices: list[int]) -> list[int] | None:
        choices = sorted(choices, key=int.bit_count, reverse=True)
        while 0 < needed <= len(choices):
            for cell in sorted(_members(choices.pop()), key=tie_breaks.__getitem__):
                _spend(steps)
                if (rest := place(needed - 1, beside(cell, choices))) is not None:
                    return [cell, *rest]
        return None if needed else []

    choices = [sum(1 << cell for cell in row.cells.tolist()) for row in free_rows]
    for cell in rows.placed:
        choices = beside(cell, choices)
    found = place(problem.number - len(rows.placed), choices)
    return None if found is None else rows.placement(rows.placed + found)
