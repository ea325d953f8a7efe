"""Adjacency matrices: any entry above 0 is a road, and is its weight."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx

from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.building import check_size
from cpknight.formats.graphs.table import TOP_ROWS, Row, is_numbering, split_rows, usual_width
from cpknight.formats.graphs.values import Label, Number, as_count, is_number, labels, number
from cpknight.formats.source import Source

_SPELLED_ENTRIES = {"": 0, "-": 0, "inf": 0, "infinity": 0, "\N{INFINITY}": 0, "false": 0, "true": 1}


@dataclass(frozen=True)
class Matrix:
    nodes: Sequence[Label]
    entries: list[list[Number]]
    has_count: bool = False

    def graph(self, source: Source) -> nx.Graph:
        symmetric = all(
            max(row[j], 0) == max(self.entries[j][i], 0)
            for i, row in enumerate(self.entries)
            for j in range(i)
        )
        roads = sum(entry > 0 for row in self.entries for entry in row)
        check_size(source, len(self.nodes), roads // 2 if symmetric else roads)
        graph = nx.Graph() if symmetric else nx.DiGraph()
        graph.add_nodes_from(self.nodes)
        graph.add_weighted_edges_from(
            (self.nodes[i], self.nodes[j], row[j])
            for i, row in enumerate(self.entries)
            for j in range(i if symmetric else 0, len(row))
            if row[j] > 0
        )
        return graph


def read(source: Source) -> Iterator[nx.Graph]:
    for matrix in parse(source, split_rows(source)):
        yield matrix.graph(source)


def parse(source: Source, rows: list[Row]) -> list[Matrix]:
    """The matrix in the rows, or the several that each follow a count."""
    starts = [i for i, row in enumerate(rows) if row.lone_count is not None]
    ends = [*starts[1:], len(rows)]
    if len(starts) > 1 and all(
        rows[i].lone_count == end - i - 1 for i, end in zip(starts, ends, strict=True)
    ):
        return [_parse_one(source, rows[start:end]) for start, end in pairwise([0, *ends])]
    return [_parse_one(source, rows)]


def is_entry(text: str) -> bool:
    return is_number(text) or text.lower() in _SPELLED_ENTRIES


def _parse_one(source: Source, rows: list[Row]) -> Matrix:
    count_row, header, body = _parts(source, rows)
    size, promise = len(body), f"the matrix has {plural(len(body), 'row')}"
    if count_row:
        size = as_count(count_row.fields[0]) or 0
        check_size(source, size, line=count_row.line)
        promise = f"line {count_row.line} promises {plural(size, 'node')}"
        body = _rewrapped(body, size)
    row_names = _row_names(body, size, header)
    if row_names:
        body = [Row(row.line, row.fields[1:], row.cells - 1) for row in body]
    _check_square(source, body, size, promise)
    entries = _entries(source, body)
    column_names = _column_names(source, header, size) if header else []
    nodes, columns = _nodes(source, body, row_names, header, column_names)
    if columns:
        entries = [[row[column] for column in columns] for row in entries]
    return Matrix(nodes, entries, has_count=count_row is not None)


def _parts(source: Source, rows: list[Row]) -> tuple[Row | None, Row | None, list[Row]]:
    """The count, the row of names and the rows of entries. What else stands above them is a title."""
    count_row = header = None
    for i, row in enumerate(rows[:TOP_ROWS]):
        below = rows[i + 1 :]
        if _heads(row, below):
            return count_row, row, below
        if count_row is None and _is_count(row, below):
            count_row, header = row, None
        elif _is_data(row):
            if count_row is None and not below and _is_whole_file(row):
                return row, None, [Row(row.line, row.fields[1:], row.cells - 1)]
            return count_row, header, rows[i:]
        else:
            header = row if _could_be_names(row, below) else None
    if count_row is None:
        raise source.error(f"{quote(rows[0].text)} is not a row of a matrix, and none follows", rows[0].line)
    return count_row, None, rows[TOP_ROWS:]


def _is_count(row: Row, below: list[Row]) -> bool:
    """A count is "5", or the sides "5 5". A lone "0" is the matrix of one node."""
    if len(row.fields) == 2 and row.fields[0] == row.fields[1]:
        return as_count(row.fields[0]) not in (None, 0, 1) and len(below) > 1
    return row.lone_count is not None and (bool(below) or row.lone_count > 1)


def _is_whole_file(row: Row) -> bool:
    size = as_count(row.fields[0])
    return size is not None and size > 0 and len(row.fields) > size


def _is_data(row: Row) -> bool:
    entries = sum(is_entry(field) for field in row.fields if field)
    others = sum(map(bool, row.fields)) - entries
    return entries > others or (entries == others > 1 and not row.sounds_like_title)


def _heads(row: Row, below: list[Row]) -> bool:
    """Whether the row names the columns beyond doubt: it repeats the rows' names, or it numbers them."""
    size = len(below)
    corner = len(row.fields) - size
    if size == 0 or corner not in (0, 1) or (corner and is_number(row.fields[0])):
        return False
    names = row.fields[corner:]
    if len(set(names)) == size and set(names) == {other.fields[0] for other in below}:
        return max(other.cells for other in below) > size
    return size >= 3 and is_numbering(names)


def _could_be_names(row: Row, below: list[Row]) -> bool:
    """Whether a row of words has about one for each column, and is not phrased like a title."""
    names = [name for name in row.fields if name]
    if not below or len(names) < 2 or abs(len(names) - usual_width(below)) > 1:
        return False
    if not row.fields[0] or not is_entry(below[0].fields[0]):
        return not row.sounds_like_title or below[0].fields[0] in names
    is_sentence = names[0][0].isupper() and any(name[0].islower() or is_number(name) for name in names)
    return not is_sentence and not row.sounds_like_title


def _rewrapped(body: list[Row], size: int) -> list[Row]:
    """After a count, line breaks do not matter; but `size` uneven lines are a ragged matrix."""
    if len(body) == size or sum(len(row.fields) for row in body) != size * size:
        return body
    fields = [field for row in body for field in row.fields]
    lines = [row.line for row in body for _ in row.fields]
    return [Row(lines[start], fields[start : start + size], size) for start in range(0, len(fields), size)]


def _row_names(body: list[Row], size: int, header: Row | None) -> list[str]:
    firsts = [row.fields[0] for row in body]
    if 2 * sum(map(is_entry, firsts)) < len(firsts):
        return firsts
    has_room = bool(body) and usual_width(body) == size + 1
    if header and not has_room:
        has_room = sorted(firsts) == sorted(header.fields[1:]) and max(row.cells for row in body) > size
    return firsts if has_room and (header or (size >= 3 and is_numbering(firsts))) else []


def _check_square(source: Source, body: list[Row], size: int, promise: str) -> None:
    cells = max((row.cells for row in body), default=0)
    for row in body:
        ends_in_blanks = len(row.fields) < size <= row.cells == cells
        if len(row.fields) != size and not ends_in_blanks:
            raise source.error(f"{plural(len(row.fields), 'entry', 'entries')}, but {promise}", row.line)
    if len(body) != size:
        line = body[min(size, len(body) - 1)].line if body else None
        raise source.error(f"the matrix has {plural(len(body), 'row')}, but {promise}", line)


def _entries(source: Source, body: list[Row]) -> list[list[Number]]:
    """A blank means no road, unless the matrix has zeros for that: then an entry has been lost."""
    texts = [row.fields + [""] * (len(body) - len(row.fields)) for row in body]
    values: dict[str, Number] = {}
    for row, fields in zip(body, texts, strict=True):
        for text in dict.fromkeys(fields):
            if text not in values:
                spelled = _SPELLED_ENTRIES.get(text.lower())
                values[text] = number(source, text, row.line) if spelled is None else spelled
    if "" in values:
        off_diagonal = [set(fields[:i] + fields[i + 1 :]) for i, fields in enumerate(texts)]
        has_zeros = any(as_count(text) == 0 for text in set().union(*off_diagonal))
        for row, found in zip(body, off_diagonal, strict=True):
            if has_zeros and "" in found:
                raise source.error("an entry is blank; write 0 for no road, as elsewhere", row.line)
    return [[values[text] for text in fields] for fields in texts]


def _column_names(source: Source, header: Row, size: int) -> list[str]:
    names = header.fields[1:] if len(header.fields) > size or not header.fields[0] else header.fields
    if len(names) != size:
        raise source.error(
            f"{plural(len(names), 'name')} for {plural(size, 'column')}; put # before a title",
            header.line,
        )
    return names


def _nodes(
    source: Source, body: list[Row], row_names: list[str], header: Row | None, column_names: list[str]
) -> tuple[Sequence[Label], list[int]]:
    """The rows' nodes, and the column of each if the columns have names too."""
    if not row_names and not column_names:
        return range(1, len(body) + 1), []
    node_of = labels(row_names + column_names)
    rows, columns = [node_of[name] for name in row_names], [node_of[name] for name in column_names]
    _check_distinct(source, rows, [row.line for row in body])
    if header is None:
        return rows, []
    _check_distinct(source, columns, [header.line] * len(columns))
    position = {node: column for column, node in enumerate(columns)}
    if not rows or (is_numbering(row_names) and position.keys().isdisjoint(rows)):
        return columns, []
    if is_numbering(column_names) and position.keys().isdisjoint(rows):
        return rows, []
    for row, node in zip(body, rows, strict=True):
        if node not in position:
            raise source.error(
                f"the row {quote(node)} has no column of that name on line {header.line}", row.line
            )
    return rows, [position[node] for node in rows]


def _check_distinct(source: Source, nodes: list[Label], lines: list[int]) -> None:
    uses: Counter[Label] = Counter()
    for node, line in zip(nodes, lines, strict=False):
        uses[node] += 1
        if node == "":
            raise source.error("a name is blank", line)
        if uses[node] > 1:
            raise source.error(f"the name {quote(node)} is used twice", line)
