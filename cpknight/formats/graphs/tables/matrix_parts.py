"""Find the parts of a matrix: its count, its names, and its rows of entries."""

import re
from collections import Counter
from collections.abc import Sequence

from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.tables.table import TOP_ROWS, Row, is_numbering, usual_width
from cpknight.formats.graphs.values import Label, as_count, is_number, labels
from cpknight.formats.source import Source

MOST_LABEL_COLUMNS = 3
_DASHES, _INFINITIES = ("-", "\N{EN DASH}", "\N{EM DASH}"), ("inf", "infinity", "\N{INFINITY}")
NO_ROAD = {"", *_DASHES, *_INFINITIES, "false", "na", "n/a", "nan", "null"}


def is_entry(text: str) -> bool:
    return is_number(text) or text.lower() in NO_ROAD or text.lower() == "true"


def with_bits_apart(rows: list[Row]) -> list[Row]:
    """A matrix of 0 and 1 needs no separators. The last row tells "10" as a row from "10" as a count."""
    bits = re.compile(f"[01]{{{len(rows[-1].text)}}}")
    if sum(bits.fullmatch(row.text) is not None for row in rows) < max(2, len(rows) / 2):
        return rows
    return [Row.of(row.line, row.text) if bits.fullmatch(row.text) else row for row in rows]


def parts(source: Source, rows: list[Row]) -> tuple[Row | None, Row | None, list[Row]]:
    """The count, the row of names and the rows of entries. What else stands above them is a title."""
    count_row = header = None
    for i, row in enumerate(rows[:TOP_ROWS]):
        below = rows[i + 1 :]
        if _heads(row, below) and not _is_first_row(source, row, below, count_row, header):
            return count_row, row, below
        if count_row is None and _is_count(row, below):
            count_row, header = row, None
        elif is_data(row):
            if count_row is None and not below and _is_whole_file(row):
                return row, None, [row.after(1)]
            return count_row, header, rows[i:]
        elif header is None or not _names_last_row(header, rows):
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


def is_data(row: Row) -> bool:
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
    if len(set(names) - {""}) == size and _folded(names) == _folded([other.fields[0] for other in below]):
        return max(other.cells for other in below) > size
    return size >= 3 and is_numbering(names)


def _is_first_row(source: Source, row: Row, below: list[Row], count: Row | None, header: Row | None) -> bool:
    """A symmetric matrix repeats its first row down its first column, just as it would names."""
    corner, *names = row.fields
    diagonal = {other.field(i) for i, other in enumerate(below, 1)}
    if diagonal != {corner} or not all(map(is_entry, row.fields)) or len(names) != len(below):
        return False
    if count or header:
        return count is None or count.lone_count != len(below)
    if corner or None in map(as_count, names):
        return True
    if is_numbering(names):
        return False
    raise source.error(f"{quote(row.text)} could be names or distances; write 0 on the diagonal", row.line)


def _names_last_row(row: Row, rows: list[Row]) -> bool:
    """Then it is the header, and a further row of words below it, such as addresses, is not."""
    return not is_entry(name := rows[-1].fields[0]) and name.casefold() in _folded(row.fields)


def _could_be_names(row: Row, below: list[Row]) -> bool:
    """Whether a row of words has about one for each column, and is not phrased like a title."""
    names = [name for name in row.fields if name]
    if not below or len(names) < 2 or abs(len(names) - usual_width(below)) > 2:
        return False
    if abs(len(names) - usual_width(below)) == 2:  # Above two columns of labels.
        return _names_last_row(row, below)
    if not row.fields[0] or not is_entry(below[0].fields[0]):
        return not row.sounds_like_title or below[0].fields[0].casefold() in _folded(names)
    is_sentence = names[0][0].isupper() and any(name[0].islower() or is_number(name) for name in names)
    return not is_sentence and not row.sounds_like_title


def rewrapped(body: list[Row], size: int) -> list[Row]:
    """After a count, line breaks do not matter; but `size` uneven lines are a ragged matrix."""
    if len(body) == size or sum(len(row.fields) for row in body) != size * size:
        return body
    fields = [field for row in body for field in row.fields]
    lines = [row.line for row in body for _ in row.fields]
    return [Row(lines[start], fields[start : start + size], size) for start in range(0, len(fields), size)]


def without_labels(body: list[Row], size: int, header: Row | None) -> tuple[list[str], list[Row]]:
    """The rows' names, if they have any, and their entries. An address or a number may stand by a name."""
    columns = [[row.field(column) for row in body] for column in range(MOST_LABEL_COLUMNS)]
    worded = [i for i, column in enumerate(columns) if 2 * sum(map(is_entry, column)) < len(column)]
    if not worded:
        return (
            (columns[0], [row.after(1) for row in body]) if _is_numbered(body, size, header) else ([], body)
        )
    above = _folded(header.fields) if header else set()
    best = max(
        columns[: worded[-1] + 1],
        key=lambda names: (_folded(names) <= above, len(set(names)), not is_number(names[0])),
    )
    return best, [row.after(worded[-1] + 1) for row in body]


def _is_numbered(body: list[Row], size: int, header: Row | None) -> bool:
    """Whether the first column holds names that are numbers."""
    firsts = [row.fields[0] for row in body]
    has_room = bool(body) and usual_width(body) == size + 1
    if header and not has_room:
        has_room = sorted(firsts) == sorted(header.fields[1:]) and max(row.cells for row in body) > size
    return has_room and (header is not None or (size >= 3 and is_numbering(firsts)))


def _column_names(source: Source, header: Row, size: int, label_columns: int) -> list[str]:
    corner = min(max(len(header.fields) - size, not header.fields[0]), max(label_columns, 1))
    names = header.fields[corner:]
    if len(names) != size:
        raise source.error(
            f"{plural(len(names), 'name')} for {plural(size, 'column')}; put # before a title",
            header.line,
        )
    return names


def nodes_and_columns(
    source: Source, body: list[Row], row_names: list[str], header: Row | None, label_columns: int
) -> tuple[Sequence[Label], list[int]]:
    """The rows' nodes, and the column of each if the columns have names too."""
    column_names = _column_names(source, header, len(body), label_columns) if header else []
    if not row_names and not column_names:
        return range(1, len(body) + 1), []
    if len(spellings := {name.casefold(): name for name in row_names}) == len(row_names):
        column_names = [spellings.get(name.casefold(), name) for name in column_names]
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


def _folded(names: list[str]) -> set[str]:
    return {name.casefold() for name in names}
