"""Tables of points: x and y, or latitude and longitude, with or without names."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

import numpy as np

from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.formats.graphs.tables import headers
from cpknight.formats.graphs.tables.headers import (
    Columns,
    has_all,
    has_roles,
    holds_numbers,
    is_named,
    mentions,
)
from cpknight.formats.graphs.tables.table import SPACE, TOP_ROWS, Row, Table, usual_width
from cpknight.formats.graphs.values import Label, as_count, is_number, labels, numbers
from cpknight.formats.source import has_words
from cpknight.graphs.metrics import Floats
from cpknight.graphs.points import Points

_ON_THE_GLOBE = ("latitude", "longitude")
_DEGREES = re.compile(r"°?[ne]?|deg|(decimal )?degrees|dd|decimal|wgs ?84|grad")
_HEMISPHERES = ({"n", "s"}, {"e", "w"}, {"o", "w"}, {"north", "south"}, {"east", "west"})
_SAY_SO = "name them with --coordinates X Y, or coordinates= in Python"


def read(columns: Columns) -> Points:
    source, body = columns.table.source, columns.body
    for row in columns.above:
        if row.lone_count not in (None, len(body)):
            raise source.error(
                f"the count is {row.text}, but the file has {plural(len(body), 'point')}", row.line
            )
    columns.check_widths("a point")
    coordinates, metric, name_column = parts(columns)
    nodes: Iterable[Label] = range(1, len(body) + 1)
    if name_column is not None:
        nodes = map(labels(names := columns.texts(name_column)).__getitem__, names)
    with source.blame():
        points = Points(coordinates, metric, nodes)
    points.graph["cheapest"] = True
    return points


def by_header(table: Table) -> Columns | None:
    choices = table.source.choices

    def is_header(names: list[str]) -> bool:
        if choices.are_of_points:
            return has_all(choices.coordinates or [choices.names])(names)
        return (has_roles(names, "x", "y") or has_roles(names, *_ON_THE_GLOBE)) and not any(
            map(is_number, names)
        )

    return headers.under_header(_tidied(table), is_header)


def by_content(table: Table) -> Columns | None:
    """Where the rows have two or more columns of numbers, below any title or count."""
    rows = _tidied(table).rows
    width = usual_width(rows)
    numeric = [column for column in range(width) if holds_numbers(rows[len(rows) // 2 :], column)]
    fits = (
        len(row.fields) == width and all(is_number(row.fields[i].replace(",", ".")) for i in numeric)
        for row in rows
    )
    if len(numeric) < 2 or (top := next((i for i, fit in enumerate(fits) if fit), TOP_ROWS)) >= TOP_ROWS:
        return None
    if (
        top
        and len((header := rows[top - 1]).fields) == width
        and table.separator != SPACE
        and not any(map(is_number, header.fields))
    ):
        return Columns(table, header.fields, rows[top:], rows[: top - 1], header)
    for row in rows[:top]:
        is_title = has_words(row.text) and len(row.text.split()) > width + 1
        if row.lone_count is None and any(map(is_number, row.fields)) and not is_title:
            top = rows.index(row)  # A point with a slip in it, which `read` will name.
            break
    return Columns(table, [""] * width, rows[top:], rows[:top])


def _tidied(table: Table) -> Table:
    """Without TSPLIB's last line. Where spaces separate, "New York" becomes one field again."""
    rows = table.rows[:-1] if len(table.rows) > 1 and table.rows[-1].text.upper() == "EOF" else table.rows

    def joined(row: Row) -> Row:
        runs = groupby(row.fields, is_number)
        return Row.of(
            row.line, [field for numeric, run in runs for field in (run if numeric else [" ".join(run)])]
        )

    if table.separator == SPACE:
        rows = [
            joined(row) if len(row.fields) > 3 and sum(map(is_number, row.fields)) > 1 else row
            for row in rows
        ]
    return replace(table, rows=rows)


def parts(columns: Columns, metric: str | None = None) -> tuple[Floats, str, int | None]:
    """The coordinates, their metric unless the user has given one, and the column of the names."""
    table, choices = columns.table, columns.table.source.choices
    named = [] if choices.names is None else columns.chosen([choices.names], "names")
    if choices.coordinates is not None:
        axes = columns.chosen(choices.coordinates, "coordinates")
    elif axes := _named_axes(columns):
        _refuse_qualifiers(columns, axes)
    else:
        axes = _the_only_numbers(columns, named)
    for pair in (axes, axes[::-1]) if len(axes) == 2 else ():
        if all(mentions(columns.names[axis], role) for axis, role in zip(pair, _ON_THE_GLOBE, strict=True)):
            axes, metric = pair, metric or "haversine"
    texts = [row.field(axis) for row in columns.body for axis in axes]
    if "" in texts:
        row = columns.body[texts.index("") // len(axes)]
        raise table.source.error(f"{quote(row.text)} lacks a coordinate", row.line)
    separator, lines = table.separator, [row.line for row in columns.body for _ in axes]
    if metric == "haversine":  # No angle runs to thousands, so a point or a comma is a decimal mark.
        texts, separator = [text.replace(",", ".") for text in texts], ","
    coordinates = np.array(
        numbers(table.source, texts, lines, separator, "a coordinate"), dtype=float
    ).reshape(-1, len(axes))
    if metric is None and choices.coordinates is None and not is_named(columns.names[axes[0]], "x"):
        _refuse_degrees(columns, axes, coordinates)
    return coordinates, metric or "euclidean", named[0] if named else _name_column(columns, axes)


def _named_axes(columns: Columns) -> list[int]:
    globe, plane = ([columns.called(role) for role in roles] for roles in (_ON_THE_GLOBE, "xyz"))
    found = [[axis for axis in axes if axis is not None] for axes in (globe, plane) if None not in axes[:2]]
    if len(found) > 1:
        raise columns.error(f"the points have x and y, and latitude and longitude; {_SAY_SO}")
    return found[0] if found else []


def _refuse_qualifiers(columns: Columns, axes: list[int]) -> None:
    """Another column, or a unit, may change what the coordinates mean."""
    is_global = is_named(columns.names[axes[0]], "latitude")
    units = {headers.unit(columns.names[axis]) for axis in axes}
    if (
        not all(map(_DEGREES.fullmatch, units))
        if is_global
        else len(units - {""}) > 1 or units & {"°", "deg", "degrees"}
    ):
        wanted = "decimal degrees north and east" if is_global else "one unit of length"
        raise columns.error(f"{columns.listed(axes, 'and')} must be in {wanted}; convert them, or {_SAY_SO}")
    for column, name in enumerate(columns.names):
        values = {text.casefold() for text in columns.texts(column)} - {""}
        is_hemisphere = any(values & {"s", "w", "south", "west"} and values <= pair for pair in _HEMISPHERES)
        is_part = headers.plain(name) in ("unit", "units", "zone", "utmzone") and len(values) > 1
        if is_global:
            is_part = (
                column not in axes
                and any(mentions(name, role) for role in _ON_THE_GLOBE)
                and not values <= {"n", "e"}
            )
        if is_hemisphere and is_global:
            raise columns.error(
                f"{columns.listed([column])} gives a hemisphere; write south and west as negative numbers, "
                "and delete that column"
            )
        if is_part:
            raise columns.error(
                f"{columns.listed([column])} may qualify the coordinates; work it into them and delete it, "
                f"or else {_SAY_SO}"
            )


def _the_only_numbers(columns: Columns, named: list[int]) -> list[int]:
    numeric = [
        column
        for column in range(len(columns.names))
        if columns.holds_numbers(column) and column not in named
    ]
    if columns.header is None and len(numeric) > 2 and numeric[0] == 0 and _are_ids(columns.texts(0)):
        numeric.pop(0)
    if len(numeric) != 2 or (
        columns.header and any(is_named(columns.names[column], "id") for column in numeric)
    ):
        found = f", and the numbers are in {columns.listed(numeric, 'and')}" * bool(numeric)
        raise columns.error(
            f"no columns are named as coordinates, such as x and y or lat and lon{found}; {_SAY_SO}"
        )
    return numeric


def _refuse_degrees(columns: Columns, axes: list[int], coordinates: Floats) -> None:
    sizes = np.abs(coordinates).max(axis=0)
    if sizes.min() <= 90 and sizes.max() <= 180 and (coordinates.round(1) != coordinates).any():
        flag = " ".join(columns.names[axis] or str(axis + 1) for axis in axes)
        raise columns.error(
            "the numbers could be x and y, or degrees; head them lat and lon, or x and y, "
            f"or for x and y use --coordinates {flag} (coordinates= in Python)"
        )


def _are_ids(texts: list[str]) -> bool:
    return all(as_count(text) is not None for text in texts) and len(set(texts)) == len(texts)


def _name_column(columns: Columns, axes: list[int]) -> int | None:
    """The first column of text in which the names all differ, or else one such as "id"."""
    others = [column for column in range(len(columns.names)) if column not in axes]
    for column in sorted(others, key=columns.holds_numbers):
        is_fit = is_named(columns.names[column], "id") or not columns.holds_numbers(column)
        if is_fit and all(texts := columns.texts(column)) and len(set(labels(texts).values())) == len(texts):
            return column
    return None
