"""Joins with a memory, so that the tables of a repeated gadget are worked out once."""

from __future__ import annotations

import numpy as np

from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.elimination.tables import Joined, Seam, Table, TooWide, join, pack, select_columns

MAX_REMEMBERED_ROWS = 20_000
MAX_STORED_ROWS = 20_000_000
WORK_PER_JOIN = 1_500  # NumPy's overhead on a join, in the unit of work: the splicing of one pair of rows.
WORK_PER_RECALL = 200

_SCRAMBLE = 0x2545F4914F6CDD1D


class Joiner:
    """Joins tables, and keeps account of the work and the memory that they take."""

    def __init__(self, *, counting: bool = False) -> None:
        self.counting = counting
        self.work = self.joins = self.recalls = self.largest = self.stored_rows = 0
        self.nothing = self._table([[]])
        self.edge = self._table([[0, 1], [1, 0]])
        self._tables: dict[tuple[int, bytes], Table] = {}
        self._joins: dict[tuple[Table, Table, Seam], Joined] = {}

    def _table(self, rows: list[list[int]]) -> Table:
        return Table(
            np.array(rows, dtype=np.int8), np.ones(len(rows), dtype=np.int64) if self.counting else None
        )

    def join(self, left: Table, right: Table, seam: Seam, max_pairs: int) -> Joined:
        joined = self._joins.get((left, right, seam))
        if joined is not None:
            self.recalls += 1
            self.work += WORK_PER_RECALL
            return joined
        self.work += WORK_PER_JOIN
        joined = join(left, right, seam, max_pairs)
        self.joins += 1
        self.work += joined.work
        self.largest = max(self.largest, joined.table.size)
        if self.counting:  # Counts seldom repeat, and need no record of where a row came from.
            return joined
        self.stored_rows += joined.table.size
        if self.stored_rows > MAX_STORED_ROWS:
            raise TooWide(f"the tables have more than {MAX_STORED_ROWS:,} rows in all")
        if joined.table.size <= MAX_REMEMBERED_ROWS:
            joined = self._joins[left, right, seam] = self._in_standard_form(joined)
        return joined

    def _in_standard_form(self, joined: Joined) -> Joined:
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
    """A hash of each column's role that ignores the order of rows and columns. A clash only costs time."""
    degrees = table.degrees.astype(np.int64)
    signatures = scrambled(np.ones(table.size, dtype=np.int64) @ scrambled(degrees))
    cells = scrambled(np.append(signatures, 0)[table.rows] * 3 + signatures + degrees)
    return np.asarray(scrambled(cells + cells.sum(axis=1, keepdims=True)).sum(axis=0))


def scrambled(numbers: Ints) -> Ints:
    numbers = (numbers + 1) * _SCRAMBLE
    return np.asarray(numbers ^ numbers >> 29)
