"""Tables of points: x and y, or latitude and longitude, with or without names."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from cpknight.core.clock import paced
from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.tables.headers import Axes, coordinate_columns, plain_names
from cpknight.formats.graphs.tables.table import SPACE, TOP_ROWS, Row, Table, usual_width, with_index_column
from cpknight.formats.graphs.values import Label, as_count, is_number, labels, number, warn_of_thousands
from cpknight.formats.source import Source, has_words
from cpknight.graphs.points import Points

_SAMPLE_ROWS = 200
_NUMBER_NAMES = ("", "id", "no", "nr", "number", "index", "node", "nodeid", "point", "city", "name", "label")


class Layout(NamedTuple):
    above: list[Row]  # Titles, a count and the header.
    body: list[Row]
    width: int
    axes: Axes
    name_columns: list[int]  # Those that could name the points, the best first.
    header: Row | None = None


def read(table: Table) -> Points:
    source = table.source
    layout = layout_by_header(table) or layout_by_content(table)
    if layout is None:
        row = table.rows[-1]
        raise source.error(
            f"{quote(row.text)} is not a point such as Bern,3,4; a header such as name,x,y picks the columns",
            row.line,
        )
    _check_above(source, layout)
    coordinates = [_coordinates(source, row, layout) for row in paced(layout.body)]
    if layout.header is None:
        _warn_of_guesses(source, layout, coordinates)
    if layout.axes.metric != "haversine":
        fields = ((row.line, row.fields[column]) for row in layout.body for column in layout.axes.columns)
        warn_of_thousands(source, fields, table.separator)
    nodes = _nodes(source, layout)
    with source.blame():
        points = Points(coordinates, layout.axes.metric, nodes)
    points.graph["cheapest"] = True
    return points


def layout_by_header(table: Table) -> Layout | None:
    """Where a header, even one in a comment as NumPy writes it, names the coordinates of numbers below."""
    rows = _without_end_mark(table.rows)
    headers = list(enumerate(rows[: min(TOP_ROWS, len(rows) - 1)], 1))
    if len(table.caption) == len(rows[0].fields):
        headers.append((0, Row.of(rows[0].line - 1, table.caption)))
    for top, row in headers:
        if not coordinate_columns(row.fields) or any(map(is_number, row.fields)):
            continue
        header = with_index_column(row, rows[top:])
        width = len(header.fields)
        body = [_with_words_joined(row) if _has_split_name(table, row, width) else row for row in rows[top:]]
        if table.separator == SPACE and usual_width(body) != width:
            continue  # A name in the header has a space in it, so its columns are not those below.
        numeric = [column for column in range(width) if _holds_numbers(body, column)]
        found = [axes for axes in coordinate_columns(header.fields) if set(axes.columns[:2]) & set(numeric)]
        if len(found) > 1:
            raise table.source.error(
                "the points have x and y, and latitude and longitude; keep one pair", row.line
            )
        if found:
            others = [column for column in range(width) if column not in found[0].columns]
            names = plain_names(header.fields)
            name_columns = [column for column in others if column not in numeric]
            name_columns += [
                column for column in others if column in numeric and names[column] in _NUMBER_NAMES
            ]
            return Layout(rows[:top], body, width, found[0], name_columns, header)
    return None


def layout_by_content(table: Table) -> Layout | None:
    """Where the rows have two or three numbers side by side, beside perhaps a name and a number."""
    rows = _without_end_mark(table.rows)
    if (
        table.separator == SPACE
        and len({len(row.fields) for row in rows[-_SAMPLE_ROWS:] if _ends_in_pair(row)}) > 1
    ):
        rows = [_with_words_joined(row) if _ends_in_pair(row) else row for row in rows]
    width = usual_width(rows)
    usual = [row for row in rows if len(row.fields) == width]
    numeric = [column for column in range(min(width, 8)) if _holds_numbers(usual, column)]
    name_columns = [column for column in range(min(width, 8)) if column not in numeric]
    is_point = (len(row.fields) == width and all(is_number(row.fields[i]) for i in numeric) for row in rows)
    top = next((i for i, fits in enumerate(is_point) if fits), TOP_ROWS)
    if len(numeric) > 2 and numeric[0] == 0 and _are_ids([row.fields[0] for row in rows[top:]]):
        name_columns.append(numeric.pop(0))
    if top >= TOP_ROWS or len(numeric) not in (2, 3) or numeric[-1] - numeric[0] >= len(numeric):
        return None
    return Layout(rows[:top], rows[top:], width, Axes(tuple(numeric), "euclidean"), name_columns)


def _without_end_mark(rows: list[Row]) -> list[Row]:
    """Coordinates are often cut out of a TSPLIB file, with its last line."""
    return rows[:-1] if len(rows) > 1 and rows[-1].text.upper() == "EOF" else rows


def _holds_numbers(rows: list[Row], column: int) -> bool:
    sample = rows[-_SAMPLE_ROWS:]
    # A decimal comma before three digits is no number by itself, but is not a name either.
    return 2 * sum(
        is_number(row.field(column).replace(",", ".")) or is_number(row.field(column)) for row in sample
    ) > len(sample)


def _are_ids(texts: list[str]) -> bool:
    return all(as_count(text) is not None for text in texts) and len(set(texts)) == len(texts)


def _ends_in_pair(row: Row) -> bool:
    return len(row.fields) > 2 and all(map(is_number, row.fields[-2:]))


def _has_split_name(table: Table, row: Row, width: int) -> bool:
    return table.separator == SPACE and len(row.fields) > width


def _with_words_joined(row: Row) -> Row:
    """Where spaces separate, "New York" comes as two fields."""
    runs = groupby(row.fields, is_number)
    return Row.of(
        row.line, [field for numeric, run in runs for field in (run if numeric else [" ".join(run)])]
    )


def _check_above(source: Source, layout: Layout) -> None:
    """What stands above the points is their count or a title, and not a point with a slip in it."""
    for row in layout.above:
        if row.lone_count is not None:
            if row.lone_count != len(layout.body):
                found = plural(len(layout.body), "point")
                raise source.error(f"the count is {row.text}, but the file has {found}", row.line)
        elif layout.header is None and any(map(is_number, row.fields)):
            is_wordy = row.sounds_like_title or len(row.text.split()) > layout.width + 1
            if not (has_words(row.text) and is_wordy):
                raise source.error(
                    f"{quote(row.text)} is not a point; if it is a title, put # before it", row.line
                )


def _coordinates(source: Source, row: Row, layout: Layout) -> list[float]:
    if len(row.fields) > layout.width or (len(row.fields) < layout.width and layout.header is None):
        found = f"{quote(row.text)} has {plural(len(row.fields), 'field')}"
        raise source.error(f"{found}, but a point here has {layout.width}", row.line)
    texts = [row.field(column) for column in layout.axes.columns]
    if "" in texts:
        raise source.error(f"{quote(row.text)} lacks a coordinate", row.line)
    if layout.axes.metric == "haversine":  # No angle runs to thousands, so a comma is a decimal mark.
        texts = [text.replace(",", ".") for text in texts]
    return [float(number(source, text, row.line, "a coordinate")) for text in texts]


def _warn_of_guesses(source: Source, layout: Layout, coordinates: list[list[float]]) -> None:
    if len(layout.axes.columns) == 3:
        source.warn("the three numbers are taken as x, y and z; a header such as name,x,y,size picks two")
        return
    sizes = [max(abs(point[axis]) for point in coordinates) for axis in (0, 1)]
    if min(sizes) <= 90 and max(sizes) <= 180 and any(round(x, 1) != x for x, _ in coordinates):
        source.warn("the numbers are taken as x and y; for degrees, add a header such as name,lat,lon")


def _nodes(source: Source, layout: Layout) -> Sequence[Label]:
    columns = [[row.field(column) for row in layout.body] for column in layout.name_columns]
    for names in columns:
        nodes = list(dict.fromkeys(labels(names).values()))
        if len(nodes) == len(names) and all(names):
            return nodes
    if any(map(any, columns)):
        source.warn("some names are blank or used twice, so the points are numbered from 1 instead")
    return range(1, len(layout.body) + 1)
