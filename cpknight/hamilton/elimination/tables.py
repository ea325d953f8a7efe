"""Tables of the ways in which a Hamiltonian cycle can pass through one part of a graph.

Inside a part the cycle is a partial solution: a set of paths, which cover the part's inner nodes and end on
its frontier. The rest of the graph cannot tell two of them apart if they pair the same ends and cover the
same frontier nodes, so a table has one row for both. A row is a mate array. It has a column for each frontier
node, which holds the column at its path's other end, its own column if no path touches it, or `COVERED` if a
path runs through it.

Tables know nothing of node numbers, so one table serves every copy of a repeated gadget.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cpknight.core.clock import check_time
from cpknight.core.outcomes import GaveUp
from cpknight.graphs.adjacency import Bools, Ints

Rows: TypeAlias = NDArray[np.int8]

COVERED = -1
MAX_WIDTH = 15  # A row then packs into one integer, at four bits a column.
MAX_ROWS = 4_000_000
COMPARISONS_PER_PAIR = 50  # Comparing degrees is this much cheaper than splicing paths.
BATCH = 1 << 16  # Pairs of rows handled at once: few enough to stay in the cache and to watch the clock.


class TooWide(GaveUp):
    """No narrow enough tree decomposition was found: the tables would take too much memory or work."""


class Table:
    """The rows for one part. When counting, `ways` says how many partial solutions each row stands for."""

    def __init__(self, rows: Rows, ways: NDArray[Any] | None = None) -> None:
        self.rows = rows
        self.ways = ways
        self.size: int = rows.shape[0]
        self.width: int = rows.shape[1]
        self.degrees: Rows = (rows != np.arange(self.width)).astype(np.int8) + (rows == COVERED)
        self.least: list[int] = self.degrees.min(axis=0, initial=2).tolist()
        self.most: list[int] = self.degrees.max(axis=0, initial=0).tolist()


class Overlap(NamedTuple):
    """How two tables meet. The joint columns are the left table's, then those only the right one has."""

    places: tuple[int, ...]  # The joint column of each column on the right.
    least: tuple[int, ...]  # The degrees that the rest of the graph can make up to two.
    most: tuple[int, ...]
    forgotten: tuple[bool, ...]  # Whether no other part touches the node, so that it leaves the frontier.
    may_close: bool  # Whether the two parts reach every node, so that a cycle in them may be the answer.


@dataclass(frozen=True, slots=True)
class Joined:
    """A join's table, the joint column behind each of its columns, and a pair of rows behind each row."""

    table: Table
    columns: list[int]
    pairs: Ints
    work: int
    keys: Ints | None = None  # Each row as `joined_rows` gives it.


def join(left: Table, right: Table, overlap: Overlap, max_pairs: int) -> Joined:
    """Combine each row on the left with each compatible row on the right."""
    outer = np.flatnonzero(np.logical_not(overlap.forgotten))
    if len(outer) > MAX_WIDTH:
        raise TooWide(f"a boundary has more than {MAX_WIDTH} nodes")
    factors = exact_ways(left, right)
    found = _Distinct(counting=factors is not None)
    work = left.size + right.size
    for keys, lefts, rights, tried in joined_rows(left, right, overlap, max_pairs):
        work += tried
        ways = None if factors is None else factors[0][lefts] * factors[1][rights]
        found.add(keys, np.column_stack([lefts, rights]).astype(np.int32), ways)
    found.settle()
    check_time()
    rows = _unpack(found.keys, len(outer))
    touched = np.flatnonzero((rows != np.arange(len(outer))).any(axis=0))
    table = Table(select_columns(rows, touched), found.ways)
    return Joined(table, outer[touched].tolist(), found.pairs, work, found.keys)


def joined_rows(
    left: Table, right: Table, overlap: Overlap, max_pairs: int
) -> Iterator[tuple[Ints, Ints, Ints, int]]:
    """In batches: a join's rows, packed; the left and right row behind each; how many pairs were tried."""
    outer = np.flatnonzero(np.logical_not(overlap.forgotten))
    for lefts, rights in _compatible_pairs(left, right, overlap, max_pairs):
        check_time()
        rows, valid = _splice(left.rows[lefts], right.rows[rights], overlap)
        yield pack(select_columns(rows[valid], outer)), lefts[valid], rights[valid], len(lefts)


def exact_ways(left: Table, right: Table) -> tuple[NDArray[Any], NDArray[Any]] | None:
    """Both tables' ways, as Python's integers if a sum of their products could overflow NumPy's."""
    if left.ways is None or right.ways is None:
        return None
    if int(abs(left.ways).sum()) * int(abs(right.ways).sum()) < 2**63:
        return left.ways, right.ways
    return left.ways.astype(object), right.ways.astype(object)


def select_columns(rows: Rows, columns: Ints) -> Rows:
    """The given columns, renumbered in that order. No path may end in a column that is left out."""
    renumbered = np.full(rows.shape[1] + 1, COVERED, dtype=np.int8)
    renumbered[columns] = np.arange(len(columns))
    return renumbered[rows[:, columns]]


def pack(rows: Rows) -> Ints:
    """Each row as one integer."""
    return np.asarray((rows + 1).astype(np.int64) @ (1 << 4 * np.arange(rows.shape[1])))


def _unpack(keys: Ints, width: int) -> Rows:
    rows = np.empty((len(keys), width), dtype=np.int8)
    for column in range(width):
        rows[:, column] = (keys >> 4 * column & 15) - 1
    return rows


def _compatible_pairs(
    left: Table, right: Table, overlap: Overlap, max_pairs: int
) -> Iterator[tuple[Ints, Ints]]:
    """Batches of the pairs of rows whose degrees add up to what the overlap allows."""
    places, least, most = np.array(overlap.places, dtype=int), np.array(overlap.least), np.array(overlap.most)
    shared = places < left.width
    common = places[shared]

    # A column that only one table has can be checked against its degree bounds before any pairing.
    floor = least.copy()
    floor[common] = 0
    lefts = np.flatnonzero(
        ((left.degrees >= floor[: left.width]) & (left.degrees <= most[: left.width])).all(1)
    )
    rights = np.flatnonzero(((right.degrees >= floor[places]) & (right.degrees <= most[places])).all(1))
    if not len(lefts) or not len(rights):
        return

    # Each shared column gets three bits, for the degrees 0, 1 and 2. A left row sets the bit of its degree,
    # and a right row those of the left degrees that would break the bounds, so two rows are compatible if
    # they have no bit in common. Rows with the same bits are compared once, as a group.
    shifts = 1 << 3 * np.arange(len(common))
    totals = np.arange(3)[:, None, None] + np.arange(3)[:, None]
    refusals = ((totals < least[common]) | (totals > most[common])) << np.arange(3)[:, None, None]
    offers = _Groups(lefts, (1 << left.degrees[:, common][lefts]) @ shifts)
    refused = refusals.sum(axis=0)[right.degrees[:, shared][rights], np.arange(len(common))]
    demands = _Groups(rights, refused @ shifts)
    if len(offers.keys) * len(demands.keys) > COMPARISONS_PER_PAIR * max_pairs:
        raise TooWide("two tables are too large to compare")

    step = max(1, 16 * BATCH // len(demands.keys))
    for first in range(0, len(offers.keys), step):
        offer, demand = np.nonzero((offers.keys[first : first + step, None] & demands.keys) == 0)
        offer += first
        sizes = offers.sizes[offer] * demands.sizes[demand]
        ends = np.cumsum(sizes)
        total = int(sizes.sum())
        max_pairs -= total
        if max_pairs < 0:
            raise TooWide("two tables have too many pairs of rows")
        for start in range(0, max(total, 1), BATCH):
            numbers = np.arange(start, min(start + BATCH, total))
            block = np.searchsorted(ends, numbers, side="right")
            down, across = np.divmod(ends[block] - 1 - numbers, demands.sizes[demand[block]])
            yield offers.member(offer[block], down), demands.member(demand[block], across)


class _Groups:
    """Row numbers, grouped by a key."""

    def __init__(self, rows: Ints, keys: Ints) -> None:
        order = np.argsort(keys, kind="stable")
        self._rows = rows[order]
        self._starts = _run_starts(keys[order])
        self.keys = keys[order[self._starts]]
        self.sizes = np.append(self._starts[1:], len(rows)) - self._starts

    def member(self, groups: Ints, ranks: Ints) -> Ints:
        return np.asarray(self._rows[self._starts[groups] + ranks])


def _run_starts(keys: Ints) -> Ints:
    """Where each run of equal keys begins."""
    differs = np.ones(len(keys), dtype=bool)
    differs[1:] = keys[1:] != keys[:-1]
    return np.flatnonzero(differs)


def _splice(left: Rows, right: Rows, overlap: Overlap) -> tuple[Rows, Bools]:
    """Splice the paths of each right row into its left row, and say which results hold no subtour."""
    count, width = len(left), len(overlap.forgotten)
    rows = np.empty((count, width), dtype=np.int8)
    rows[:, : left.shape[1]] = left
    rows[:, left.shape[1] :] = np.arange(left.shape[1], width)
    cells = rows.reshape(-1)
    cycles = np.zeros(count, dtype=np.int8)
    places = np.array(overlap.places, dtype=np.int8)
    for column, place in enumerate(overlap.places):
        mates = right[:, column]
        rows[mates == COVERED, place] = COVERED
        at = np.flatnonzero(mates > column)
        if not len(at):
            continue
        base, other = at * width, places[mates[at]]
        near_end, far_end = cells[base + place], cells[base + other]
        cells[base + near_end], cells[base + far_end] = far_end, near_end
        # A node that already ended a path now lies inside the longer one.
        cells[base[near_end != place] + place] = COVERED
        cells[(base + other)[far_end != other]] = COVERED
        cycles[at[near_end == other]] += 1
    valid = cycles == 0
    if overlap.may_close:
        valid |= (cycles == 1) & (rows == COVERED).all(axis=1)
    return rows, valid


class _Distinct:
    """Packed rows without repeats, each with the first pair that gave it and the sum of its ways."""

    def __init__(self, counting: bool) -> None:
        self.keys: Ints = np.empty(0, dtype=np.int64)
        self.pairs: Ints = np.empty((0, 2), dtype=np.int32)
        self.ways: NDArray[Any] | None = np.empty(0, dtype=np.int64) if counting else None
        self._waiting: list[tuple[Ints, Ints, Any]] = []
        self._waiting_rows = 0

    def add(self, keys: Ints, pairs: Ints, ways: NDArray[Any] | None) -> None:
        self._waiting.append((keys, pairs, ways))
        self._waiting_rows += len(keys)
        if self._waiting_rows > max(len(self.keys), 8 * BATCH):
            self.settle()

    def settle(self) -> None:
        keys, pairs, ways = zip((self.keys, self.pairs, self.ways), *self._waiting, strict=True)
        self._waiting, self._waiting_rows = [], 0
        every_key = np.concatenate(keys)
        order = np.argsort(every_key, kind="stable")
        check_time()
        starts = _run_starts(every_key[order])
        if len(starts) > MAX_ROWS:
            raise TooWide(f"a table has more than {MAX_ROWS:,} rows")
        self.keys, self.pairs = every_key[order[starts]], np.concatenate(pairs)[order[starts]]
        if self.ways is not None:
            self.ways = np.add.reduceat(np.concatenate(ways)[order], starts)
