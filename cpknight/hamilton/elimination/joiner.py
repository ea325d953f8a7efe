"""Memoised joins, so that the tables of a repeated gadget are worked out once."""

from __future__ import annotations

import math

import numpy as np

from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.elimination.tables import Joined, Overlap, Table, TooWide, join, pack, select_columns

MAX_MEMOISED_ROWS = 20_000
MAX_STORED_ROWS = 20_000_000
WORK_PER_JOIN = 1_500  # NumPy's overhead on a join, in the unit of work: the splicing of one pair of rows.
WORK_PER_RECALL = 200

_HASH_FACTOR = 0x2545F4914F6CDD1D


class Joiner:
    """Joins tables, and keeps account of the work and the memory that they take.

    When `counting`, the tables have ways, and are dropped once joined unless they are kept for `unranking`.
    """

    def __init__(
        self, *, counting: bool = False, unranking: bool = False, most_work: float = math.inf
    ) -> None:
        self.counting, self.unranking, self._most_work = counting or unranking, unranking, most_work
        self.work = self.largest = self.stored_rows = 0
        self.nothing = self._table([[]])
        self.edge = self._table([[0, 1], [1, 0]])
        self._tables: dict[tuple[int, bytes], Table] = {}
        self._joins: dict[tuple[Table, Table, Overlap], Joined] = {}

    def _table(self, rows: list[list[int]]) -> Table:
        return Table(
            np.array(rows, dtype=np.int8), np.ones(len(rows), dtype=np.int64) if self.counting else None
        )

    def parallel_edges(self, ways: int) -> Table:
        """The table of an edge that counts so many times when it is used."""
        return (
            self.edge
            if ways == 1
            else Table(self.edge.rows, np.array([1, ways], dtype=np.int64 if abs(ways) < 2**62 else object))
        )

    def join(self, left: Table, right: Table, overlap: Overlap, max_pairs: int) -> Joined:
        joined = self._joins.get((left, right, overlap))
        if joined is not None:
            self.work += WORK_PER_RECALL
            return joined
        self.work += WORK_PER_JOIN
        joined = join(left, right, overlap, int(min(max_pairs, self._most_work - self.work)))
        self.work += joined.work
        self.largest = max(self.largest, joined.table.size)
        if self.counting and not self.unranking:
            return joined
        self.stored_rows += joined.table.size
        if self.stored_rows > MAX_STORED_ROWS:
            raise TooWide(f"the tables have more than {MAX_STORED_ROWS:,} rows in all")
        if joined.table.size <= MAX_MEMOISED_ROWS and not self.counting:  # Counts seldom repeat.
            joined = self._joins[left, right, overlap] = self._in_canonical_form(joined)
        return joined

    def _in_canonical_form(self, joined: Joined) -> Joined:
        """The join with its rows and columns sorted, and its table replaced by an equal one seen before."""
        columns = np.argsort(_column_signatures(joined.table), kind="stable")
        rows = select_columns(joined.table.rows, columns)
        keys = pack(rows)
        order = np.argsort(keys)
        content = (len(columns), keys[order].tobytes())
        if content not in self._tables:
            self._tables[content] = Table(rows[order])
        places = [joined.columns[column] for column in columns.tolist()]
        return Joined(self._tables[content], places, joined.pairs[order], joined.work)


def _column_signatures(table: Table) -> Ints:
    """A hash of each column's role that ignores the order of rows and columns. Collisions only cost time."""
    degrees = table.degrees.astype(np.int64)
    signatures = scrambled(np.ones(table.size, dtype=np.int64) @ scrambled(degrees))
    cells = scrambled(np.append(signatures, 0)[table.rows] * 3 + signatures + degrees)
    return np.asarray(scrambled(cells + cells.sum(axis=1, keepdims=True)).sum(axis=0))


def scrambled(numbers: Ints) -> Ints:
    """A multiplicative hash of each number."""
    numbers = (numbers + 1) * _HASH_FACTOR
    return np.asarray(numbers ^ numbers >> 29)
