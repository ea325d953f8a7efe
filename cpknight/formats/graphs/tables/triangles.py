"""Tables of distances that give one triangle, as the other is the same."""

from itertools import product

from cpknight.formats.graphs.tables.matrix_parts import MOST_LABEL_COLUMNS, is_data, is_entry
from cpknight.formats.graphs.tables.table import TOP_ROWS, Row, is_numbering
from cpknight.formats.graphs.values import as_number

Grid = list[list[str]]


def completed(rows: list[Row]) -> list[Row] | None:
    """The rows with both triangles, if they have just one.

    >>> [row.text for row in completed([Row.of(1, ["A"]), Row.of(2, ["B", "3"]), Row.of(3, ["C", "5", "4"])])]
    ['A 0 3 5', 'B 3 0 4', 'C 5 4 0']
    """
    # A triangle has a row as long as the table is high, or else is padded to that.
    if max(row.cells for row in rows[: TOP_ROWS + 1] + rows[-1:]) < len(rows) - TOP_ROWS - 1:
        return None
    rows = _with_all_names(rows)
    first_data = next(
        (i for i, row in enumerate(rows[:TOP_ROWS]) if len(row.fields) > 1 and is_data(row)), TOP_ROWS
    )
    tops = range(min(first_data + 2, len(rows) - 1))
    for top, label_columns in product(tops, range(MOST_LABEL_COLUMNS + 1)):
        body = rows[top:]
        if not _are_labelled(body, label_columns, rows[:top]):
            continue
        grid = _square([row.after(label_columns) for row in body], has_names=label_columns > 0)
        if grid and all(_may_stand_above(row, len(grid)) for row in rows[:top]):
            body = body + body[-1:] * (len(grid) - len(body))
            return rows[:top] + [
                Row.of(row.line, [row.field(column) for column in range(label_columns)] + entries)
                for row, entries in zip(body, grid, strict=True)
            ]
    return None


def _with_all_names(rows: list[Row]) -> list[Row]:
    """A mileage chart leaves out its empty row and column. This puts them back."""
    for top, header in enumerate(rows[: min(TOP_ROWS, len(rows) - 2)], 1):
        body = rows[top:]
        across, down = header.fields[-len(body) :], [row.fields[0] for row in body]
        if any(map(is_entry, across)) or len(set(across + down)) != len(body) + 1:
            continue
        if across[1:] == down[:-1]:
            body = [Row.of(header.line, across[:1]), *body]
        elif across[:-1] == down[1:]:
            flush_left = "" not in body[-1].fields
            body = [
                Row.of(row.line, [row.fields[0], *[""] * (not flush_left), *row.fields[1:]]) for row in body
            ]
            body.append(Row.of(body[-1].line, across[-1:]))
        else:
            continue
        return [*rows[: top - 1], Row.of(header.line, ["", *(row.fields[0] for row in body)]), *body]
    return rows


def _are_labelled(body: list[Row], columns: int, above: list[Row]) -> bool:
    """Whether the rows begin with so many labels: words, or numbers that the header repeats."""
    if columns == 0:
        return True
    names = [row.fields[0] for row in body]
    if columns == 1 and above and above[-1].fields[-len(names) :] == names:
        return True
    return all(names) and 2 * sum(is_entry(row.field(columns - 1)) for row in body) < len(body)


def _may_stand_above(row: Row, size: int) -> bool:
    """A title, the count, or a header, whose names may be numbers."""
    if row.lone_count is not None:
        return row.lone_count == size
    return (
        not is_data(row)
        or (len(row.fields) == size + 1 and as_number(row.fields[0]) is None)
        or is_numbering(row.fields)
    )


def _square(rows: list[Row], *, has_names: bool) -> Grid | None:
    is_padded = all(row.cells == len(rows) for row in rows)
    is_whole = len(rows) > 2 or all(row.cells == 3 - has_names for row in rows)
    lower = _lower_triangle(rows) if is_whole else None
    if lower is None:
        return None
    is_full = all(all(row[:-1]) for row in lower)
    if any(as_number(row[-1]) for row in lower) and not _has_huge_diagonal(lower):
        # What seems the diagonal is not. Without names, the blank row that went with it leaves no trace.
        is_numbered = len(rows) > 2 and is_numbering([row.field(0) for row in rows])
        return _mirrored([[], *lower]) if all(map(all, lower)) and not (has_names or is_numbered) else None
    # Taking a title for the first name would push the diagonal down among the entries.
    is_shifted = not any(row[-1] for row in lower) and all(
        row[-2] and not as_number(row[-2]) for row in lower[1:]
    )
    return _mirrored(lower) if (is_full or is_padded) and not is_shifted else None


def _has_huge_diagonal(lower: Grid) -> bool:
    """Such as 9999, which keeps a node from being its own nearest."""
    others = max(as_number(entry) or 0 for row in lower for entry in row[:-1])
    return len({row[-1] for row in lower}) == 1 and (as_number(lower[0][-1]) or 0) > 2 * others


def _lower_triangle(rows: list[Row]) -> Grid | None:
    """Each row up to its diagonal, from whichever triangle is filled."""
    size, widths = len(rows), [len(row.fields) for row in rows]
    if max(widths) > size:
        return None
    if widths in (list(range(size, 0, -1)), list(range(size - 1, -1, -1))) and "" not in rows[0].fields:
        grid = [[""] * (size - len(row.fields)) + row.fields for row in rows]  # The upper one, flush left.
    else:
        grid = [row.fields + [""] * (size - len(row.fields)) for row in rows]
    if any(any(row[:i]) for i, row in enumerate(grid)):
        if any(any(row[i + 1 :]) for i, row in enumerate(grid)):
            return None
    else:
        grid = list(map(list, zip(*grid, strict=True)))
    # A slip further down does not make it something else, and gets its own message later.
    is_sound = all(map(is_entry, [*rows[0].fields, *rows[1].fields, *(row[i] for i, row in enumerate(grid))]))
    return [row[: i + 1] for i, row in enumerate(grid)] if is_sound else None


def _mirrored(lower: Grid) -> Grid:
    size = len(lower)
    return [[*lower[i][:i], "0", *(lower[j][i] for j in range(i + 1, size))] for i in range(size)]
