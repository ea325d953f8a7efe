"""Square tables: adjacency matrices, where 0 is no road, and distances, where it is a free move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx

from cpknight.core.clock import check_time, paced
from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.building import check_size
from cpknight.formats.graphs.tables.matrix_parts import (
    NO_ROAD,
    nodes_and_columns,
    parts,
    rewrapped,
    without_labels,
)
from cpknight.formats.graphs.tables.table import Row, Table, is_numbering
from cpknight.formats.graphs.tables.triangles import completed
from cpknight.formats.graphs.values import Label, Number, as_count, number, warn_of_thousands
from cpknight.formats.source import Source
from cpknight.graphs.matrix import Matrix as DistanceMatrix

_NONE = -math.inf  # The entry for a blank, "-" or "inf".


@dataclass(frozen=True)
class Matrix:
    source: Source
    nodes: Sequence[Label]
    entries: list[list[Number]]
    lines: list[int]
    has_count: bool
    is_laid_out: bool  # It has names along both sides, or was a triangle, as no other table has.

    def as_roads(self) -> nx.Graph:
        roads = [[entry if entry > 0 else 0 for entry in row] for row in self.entries]
        symmetric = roads == list(map(list, zip(*roads, strict=True)))
        count = sum(len(row) - row.count(0) for row in roads)
        check_size(self.source, len(self.nodes), count // 2 if symmetric else count)
        graph = nx.Graph() if symmetric else nx.DiGraph()
        graph.add_nodes_from(self.nodes)
        for i, row in enumerate(roads):
            check_time()
            columns = range(i if symmetric else 0, len(row))
            graph.add_weighted_edges_from((self.nodes[i], self.nodes[j], row[j]) for j in columns if row[j])
        return graph

    def as_distances(self) -> DistanceMatrix:
        entries = [[math.inf if entry == _NONE else entry for entry in row] for row in self.entries]
        if place := self._first(-1):
            self.source.warn(
                '"-1" is read as a distance below 0; for no road, write "-"', self.lines[place[0]]
            )
        with self.source.blame():
            matrix = DistanceMatrix(entries, self.nodes)
        matrix.graph["cheapest"] = True
        return matrix

    @property
    def is_typical(self) -> bool:
        """Whether it holds only 0 and 1, or has a diagonal that is zero, or the same and huge."""
        diagonal = {max(row[i], 0) for i, row in enumerate(self.entries)}
        others = {max(entry, 0) for entry in set(self._off_diagonal())}
        return bool(others) and (
            diagonal | others <= {0, 1}
            or diagonal == {0}
            or (len(diagonal) == 1 and max(diagonal) > 2 * max(others))
        )

    @property
    def is_symmetric(self) -> bool:
        return self.entries == list(map(list, zip(*self.entries, strict=True)))

    def warn_of_other_meanings(self) -> None:
        """Zeros may fill the unused half of a table of distances, or join two stops at one address."""
        entries = self._off_diagonal()
        halves = [
            any(max(row[:i], default=0) > 0 for i, row in enumerate(self.entries)),
            any(max(row[i + 1 :], default=0) > 0 for i, row in enumerate(self.entries)),
        ]
        if not (self.is_typical or self.has_count or self.is_laid_out) and len(self.nodes) > 1:
            self.source.warn(
                "this square is read as a matrix, but its diagonal is not 0; is a header missing?"
            )
        elif sum(halves) == 1 and len(self.nodes) > 2:
            self.source.warn(
                "all roads are in one triangle, so they are one-way; if not, leave the other blank"
            )
        elif (place := self._first(0)) and max(entries) > 0 and not set(entries) <= {0, 1, _NONE}:
            has_twins = len(set(map(tuple, self.entries))) < len(self.entries)
            if has_twins or _NONE in entries or 3 * entries.count(0) < len(entries):
                u, v = (quote(self.nodes[index]) for index in place)
                self.source.warn(
                    f"the 0 from {u} to {v} means no road; with --format distances, it is a free move",
                    self.lines[place[0]],
                )

    def _off_diagonal(self) -> list[Number]:
        return [entry for i, row in enumerate(self.entries) for entry in row[:i] + row[i + 1 :]]

    def _first(self, value: Number) -> tuple[int, int] | None:
        """The row and column of the first such entry off the diagonal."""
        rows = ((i, row) for i, row in enumerate(self.entries) if value in row[:i] + row[i + 1 :])
        return next(
            ((i, j) for i, row in rows for j, entry in enumerate(row) if entry == value and j != i), None
        )


def parse(table: Table, *, zero_is_free: bool = False) -> list[Matrix]:
    """The matrix in the table, or the several that each follow a count."""
    rows = table.rows
    starts = [i for i, row in enumerate(rows) if row.lone_count is not None]
    ends = [*starts[1:], len(rows)]
    are_counts = len(starts) > 1 and all(
        rows[i].lone_count == end - i - 1 for i, end in zip(starts, ends, strict=True)
    )
    blocks = pairwise([0, *ends]) if are_counts else [(0, len(rows))]
    return [_parse_one(table, rows[start:end], zero_is_free) for start, end in blocks]


def _parse_one(table: Table, rows: list[Row], zero_is_free: bool) -> Matrix:
    source = table.source
    both_halves = completed(rows)
    count_row, header, labelled = parts(source, both_halves or rows)
    size, promise = len(labelled), f"the matrix has {plural(len(labelled), 'row')}"
    if count_row:
        size = as_count(count_row.fields[0]) or 0
        check_size(source, size, line=count_row.line)
        promise = f"line {count_row.line} promises {plural(size, 'node')}"
        labelled = rewrapped(labelled, size)
    row_names, body = without_labels(labelled, size, header)
    _check_square(source, body, size, promise)
    texts = [row.fields + [""] * (size - len(row.fields)) for row in body]
    entries = _entries(table, body, texts)
    if not zero_is_free:
        _check_blanks(source, body, texts)
    label_columns = labelled[0].cells - body[0].cells if body else 0
    nodes, columns = nodes_and_columns(source, body, row_names, header, label_columns)
    if columns:
        entries = [[row[column] for column in columns] for row in entries]
    lines = [row.line for row in body]
    return Matrix(
        source,
        nodes,
        entries,
        lines,
        count_row is not None,
        bool(both_halves or (columns and not is_numbering(row_names))),
    )


def _check_square(source: Source, body: list[Row], size: int, promise: str) -> None:
    cells = max((row.cells for row in body), default=0)
    for row in body:
        ends_in_blanks = len(row.fields) < size <= row.cells == cells
        if len(row.fields) != size and not ends_in_blanks:
            raise source.error(f"{plural(len(row.fields), 'entry', 'entries')}, but {promise}", row.line)
    if len(body) != size:
        line = body[min(size, len(body) - 1)].line if body else None
        raise source.error(f"the matrix has {plural(len(body), 'row')}, but {promise}", line)


def _entries(table: Table, body: list[Row], texts: list[list[str]]) -> list[list[Number]]:
    first_lines: dict[str, int] = {}
    for row, fields in zip(body, texts, strict=True):
        check_time()
        first_lines |= {text: row.line for text in dict.fromkeys(fields) if text not in first_lines}
    spelled: dict[str, Number] = {"true": 1, **dict.fromkeys(NO_ROAD, _NONE)}
    values = {
        text: spelled.get(text.lower()) or number(table.source, text, line)
        for text, line in paced(first_lines.items())
    }
    warn_of_thousands(table.source, ((line, text) for text, line in first_lines.items()), table.separator)
    return [[values[text] for text in fields] for fields in texts]


def _check_blanks(source: Source, body: list[Row], texts: list[list[str]]) -> None:
    """A blank means no road, unless the matrix has zeros for that: then an entry has been lost."""
    off_diagonal = [set(fields[:i] + fields[i + 1 :]) for i, fields in enumerate(texts)]
    blank = next((row for row, found in zip(body, off_diagonal, strict=True) if "" in found), None)
    if blank and any(as_count(text) == 0 for text in set().union(*off_diagonal)):
        raise source.error(
            "an entry is blank; write 0 for no road, as elsewhere, or use --format distances if 0 is a move",
            blank.line,
        )
