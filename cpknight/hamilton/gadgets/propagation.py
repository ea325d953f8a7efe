"""Unit propagation on thousands of partial assignments at once.

Each assignment is a **lane**: one bit position in a row of words. A literal's row says in which lanes it is
still possible, so one bitwise operation on two rows draws a conclusion in every lane.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cpknight.core.clock import paced
from cpknight.graphs.adjacency import Bools
from cpknight.hamilton.gadgets.equations import Equation, Literal

Words: TypeAlias = NDArray[np.uint64]

WORD = 64
# Propagation stops short of a fixed point, which a few lanes would take long to reach.
ROUNDS = 5
WORK_PER_WORD, WORK_PER_CALL = 1e-8, 2e-5


def packed(lanes: Bools) -> Words:
    """The last axis must be a whole number of words long."""
    return np.packbits(lanes, axis=-1, bitorder="little").view(np.uint64)


def unpacked(words: Words) -> Bools:
    return np.unpackbits(words.view(np.uint8), axis=-1, bitorder="little").view(bool)


class Propagator:
    def __init__(self, equations: Iterable[Equation]) -> None:
        shapes: dict[tuple[int, int], list[tuple[Literal, ...]]] = defaultdict(list)
        for literals, total in paced(equations):
            shapes[len(literals), total].append(literals)
        self._groups = [
            (np.array(group).T.copy(), total)
            for (_, total), alike in shapes.items()
            for group in _disjoint_groups(alike)
        ]

    def work(self, words: int) -> float:
        """What one call of `propagate` costs."""
        return ROUNDS * sum(
            total * (literals.size * words * WORK_PER_WORD + len(literals) * WORK_PER_CALL)
            for literals, total in self._groups
        )

    def propagate(self, possible: Words) -> Words:
        """Rule out literals, in place. Returns the lanes in which every variable still has a value."""
        for literals, total in self._groups * ROUNDS:
            negations = literals ^ 1
            may_hold, may_fail = possible.take(literals, axis=0), possible.take(negations, axis=0)
            if total == 1:
                has_room = _of_the_others(np.bitwise_and, may_fail)
                is_spare = _of_the_others(np.bitwise_or, may_hold)
            else:
                has_room, is_spare = ~_two_others(~may_fail), _two_others(may_hold)
            may_hold &= has_room  # It may hold unless the others must make up the total.
            may_fail &= is_spare  # It may fail only if they can.
            possible[literals], possible[negations] = may_hold, may_fail
        return np.asarray(np.bitwise_and.reduce(possible[0::2] | possible[1::2], axis=0))


def _disjoint_groups(equations: list[tuple[Literal, ...]]) -> Iterable[list[tuple[Literal, ...]]]:
    """Equations that share no variable can be applied in one go. A graph colouring finds few such groups."""
    users: dict[int, list[int]] = defaultdict(list)
    for number, literals in enumerate(equations):
        for variable in {literal >> 1 for literal in literals}:
            users[variable].append(number)
    import networkx as nx

    clashes = nx.empty_graph(len(equations))
    clashes.add_edges_from(pair for numbers in paced(users.values()) for pair in combinations(numbers, 2))
    groups = defaultdict(list)
    for number, colour in nx.greedy_color(clashes, "connected_sequential_bfs").items():
        groups[colour].append(equations[number])
    return groups.values()


def _of_the_others(operation: np.ufunc, rows: Words) -> Words:
    """For each row, all the others combined: those after it, and then those before."""
    if len(rows) == 2:
        return rows[::-1].copy()
    result = np.empty_like(rows)
    after = rows[-1]
    for place in range(len(rows) - 2, 0, -1):
        after = operation(after, rows[place], out=result[place - 1])
    before = rows[0]
    for place in range(1, len(rows) - 1):
        operation(before, result[place] if place < len(rows) - 2 else rows[-1], out=result[place])
        before = operation(before, rows[place], out=result[-1])
    return result


def _two_others(rows: Words) -> Words:
    """For each row, the lanes that are set in at least two of the others."""
    one, two, three = np.zeros_like(rows[0]), np.zeros_like(rows[0]), np.zeros_like(rows[0])
    for row in rows:
        three |= two & row
        two |= one & row
        one |= row
    return np.asarray(three | two & ~rows)
