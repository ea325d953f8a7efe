"""Square tables: adjacency matrices, where 0 is no road, and distances, where it is a free move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import networkx as nx

from cpknight.core.clock import check_time, paced
from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.building import check_size
from cpknight.formats.graphs.tables import matrix_parts as parts
from cpknight.formats.graphs.tables.table import Row, Table, is_numbering
from cpknight.formats.graphs.tables.triangles import completed
from cpknight.formats.graphs.values import Label, Number, as_count, numbers
from cpknight.graphs.matrix import Matrix as DistanceMatrix

_NONE = -math.inf  # The entry for a blank, or for any of the marks that mean no road.


@dataclass(frozen=True)
class Matrix:
    table: Table
    nodes: Sequence[Label]
    texts: list[list[str]]
    entries: list[list[Number]]
    lines: list[int]
    has_count: bool
    is_laid_out: bool  # It has names along both sides, or was a triangle, as no other table has.

    def as_roads(self) -> nx.Graph:
        if (blank := _first_off_diagonal(self.texts, "")) and self._first(0):
            raise self.table.source.error(
                "an entry is blank; write 0 for no road, as elsewhere, "
                "or use --format distances if 0 is a move",
                self.lines[blank[0]],
            )
        roads = [[entry if entry > 0 else 0 for entry in row] for row in self.entries]
        symmetric = roads == list(map(list, zip(*roads, strict=True)))
        count = sum(len(row) - row.count(0) for row in roads)
        check_size(self.table.source, len(self.nodes), count // 2 if symmetric else count)
        graph = nx.Graph() if symmetric else nx.DiGraph()
        graph.add_nodes_from(self.nodes)
        for i, row in enumerate(roads):
            check_time()
            columns = range(i if symmetric else 0, len(row))
            graph.add_weighted_edges_from((self.nodes[i], self.nodes[j], row[j]) for j in columns if row[j])
        return graph

    def as_distances(self) -> DistanceMatrix:
        if place := _first_off_diagonal(self.texts, "-1"):
            raise self.table.source.error(
                '"-1" could be a distance or mean no road; write -1.0 or "-"', self.lines[place[0]]
            )
        with self.table.source.blame():
            matrix = DistanceMatrix(
                [[math.inf if x == _NONE else x for x in row] for row in self.entries], self.nodes
            )
        matrix.graph["cheapest"] = True
        return matrix

    @property
    def is_typical(self) -> bool:
        """Whether it holds only 0 and 1, or has a diagonal that is zero, or the same and huge."""
        diagonal = {max(row[i], 0) for i, row in enumerate(self.entries)}
        others = {max(entry, 0) for entry in set(self._off_diagonal())} or {0}
        return (
            diagonal | others <= {0, 1}
            or diagonal == {0}
            or (len(diagonal) == 1 and max(diagonal) > 2 * max(others))
        )

    def check_beyond_doubt(self) -> None:
        """Zeros may fill the unused half of a table of distances, or join two stops at one address."""
        source, entries, rows = self.table.source, self._off_diagonal(), list(enumerate(self.entries))
        has_lower, has_upper = (
            any(max(row[half(i)], default=0) > 0 for i, row in rows) for half in (slice, _after)
        )
        if has_lower != has_upper and len(rows) > 2:
            raise source.error(
                "all the roads are in one triangle; if they run both ways leave the other blank, "
                "and if they are one-way use --format matrix"
            )
        if (place := self._first(0)) and not set(entries) <= {0, 1, _NONE} and max(entries) > 0:
            has_twins = len(set(map(tuple, self.entries))) < len(rows)
            if has_twins or _NONE in entries or 3 * entries.count(0) < len(entries):
                u, v = (quote(self.nodes[index]) for index in place)
                raise source.error(
                    f"the 0 from {u} to {v} could mean no road (--format matrix) "
                    "or a free move (--format distances)",
                    self.lines[place[0]],
                )

    def _off_diagonal(self) -> list[Number]:
        return [entry for i, row in enumerate(self.entries) for entry in row[:i] + row[i + 1 :]]

    def _first(self, value: Number) -> tuple[int, int] | None:
        return _first_off_diagonal(self.entries, value)


def _first_off_diagonal(rows: Sequence[list[Any]], value: Any) -> tuple[int, int] | None:
    having = ((i, row) for i, row in enumerate(rows) if value in row[:i] + row[i + 1 :])
    return next(
        ((i, j) for i, row in having for j, entry in enumerate(row) if entry == value and j != i), None
    )


def _after(place: int) -> slice:
    return slice(place + 1, None)


def read(table: Table) -> list[Matrix]:
    """The matrix in the table, or the several that each follow a count."""
    rows = parts.with_bits_apart(table.rows)
    starts = [i for i, row in enumerate(rows) if row.lone_count is not None]
    ends = [*starts[1:], len(rows)]
    are_counts = len(starts) > 1 and all(
        rows[i].lone_count == end - i - 1 for i, end in zip(starts, ends, strict=True)
    )
    blocks = pairwise([0, *ends]) if are_counts else [(0, len(rows))]
    return [_matrix(table, rows[start:end]) for start, end in blocks]


def _matrix(table: Table, rows: list[Row]) -> Matrix:
    source, both_halves = table.source, completed(rows)
    count, header, labelled = parts.parts(source, both_halves or rows)
    size, promise = len(labelled), f"the matrix has {plural(len(labelled), 'row')}"
    if count:
        size = as_count(count.fields[0]) or 0
        check_size(source, size, line=count.line)
        promise = f"line {count.line} promises {plural(size, 'node')}"
        labelled = parts.rewrapped(labelled, size)
    row_names, body = parts.without_labels(labelled, size, header)
    _check_square(table, body, size, promise)
    texts, lines = [row.fields + [""] * (size - len(row.fields)) for row in body], [row.line for row in body]
    values = _values(table, texts, lines)
    label_columns = labelled[0].cells - body[0].cells if body else 0
    nodes, columns = parts.nodes_and_columns(source, body, row_names, header, label_columns)
    if columns:
        texts = [[row[column] for column in columns] for row in texts]
    entries = [[values[text] for text in row] for row in texts]
    is_laid_out = bool(both_halves or (columns and not is_numbering(row_names)))
    return Matrix(table, nodes, texts, entries, lines, count is not None, is_laid_out)


def _check_square(table: Table, body: list[Row], size: int, promise: str) -> None:
    source, cells = table.source, max((row.cells for row in body), default=0)
    for row in body:
        ends_in_blanks = len(row.fields) < size <= row.cells == cells
        if len(row.fields) != size and not ends_in_blanks:
            raise source.error(f"{plural(len(row.fields), 'entry', 'entries')}, but {promise}", row.line)
    if len(body) != size:
        line = body[min(size, len(body) - 1)].line if body else None
        raise source.error(f"the matrix has {plural(len(body), 'row')}, but {promise}", line)


def _values(table: Table, rows: list[list[str]], lines: list[int]) -> dict[str, Number]:
    """What each text stands for."""
    first_lines: dict[str, int] = {}
    for line, row in paced(zip(lines, rows, strict=True)):
        first_lines |= {text: line for text in dict.fromkeys(row) if text not in first_lines}
    values: dict[str, Number] = {text: _NONE for text in first_lines if text.lower() in parts.NO_ROAD}
    values |= {text: 1 for text in first_lines if text.lower() == "true"}
    texts = [text for text in first_lines if text not in values]
    found = numbers(table.source, texts, [first_lines[text] for text in texts], table.separator)
    return values | dict(zip(texts, found, strict=True))
