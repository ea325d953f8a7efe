"""Count only the tours that keep a few rules on moves, in one pass of the counting tables.

Moves that weigh the same in every rule form a group. Each group gets a variable, and each of its moves counts
that many times. The count is then a polynomial, whose coefficients say how many tours make so many moves of
each group. The variables are given values so large that the coefficients can be read off as its digits.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import product
from typing import TypeAlias

from cpknight.core.clock import paced
from cpknight.core.errors import NotApplicable
from cpknight.tours.circuit import Circuit
from cpknight.tours.rules import Arc, MoveSum

# The number of tours, where each counts as the product of its moves' ways. Without directions a move has its
# smaller node first.
WeightedCount: TypeAlias = Callable[[Mapping[Arc, int]], int]

MOST_COEFFICIENTS = 512


def count_keeping_the_sums(circuit: Circuit, count: WeightedCount) -> int:
    sums = circuit.move_sums
    if not sums:
        return count({})
    groups = _groups(circuit, sums)
    counts = [range(min(len(moves), circuit.size) + 1) for moves in groups.values()]
    if math.prod(map(len, counts)) > MOST_COEFFICIENTS:
        raise NotApplicable("the rules speak of too many moves to be counted by elimination")
    bits, ways = count({}).bit_length(), dict[Arc, int]()
    for rank, moves in enumerate(groups.values()):
        ways |= dict.fromkeys(moves, 1 << bits * math.prod(map(len, counts[rank + 1 :])))
    digits, total = count(ways), 0
    for made in product(*counts):
        digits, tours = divmod(digits, 1 << bits)
        totals = [0] * len(sums)
        for amounts, times in zip(groups, made, strict=True):
            for rule, amount in amounts:
                totals[rule] += times * amount
        total += tours * all(map(MoveSum.allows, sums, totals))
    return total


def _groups(circuit: Circuit, sums: list[MoveSum]) -> dict[tuple[tuple[int, int], ...], list[Arc]]:
    """The moves, by their amount in each rule that they are in."""
    amounts: dict[Arc, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for number, rule in paced(enumerate(sums)):
        for (u, v), amount in paced(zip(rule.moves.tolist(), rule.amounts.tolist(), strict=True)):
            amounts[(u, v) if circuit.directed or u < v else (v, u)][number] += amount
    groups = defaultdict(list)
    for move, each in paced(amounts.items()):
        groups[tuple(each.items())].append(move)
    return groups
