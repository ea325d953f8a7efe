"""Points and distances as users have them: nested lists, arrays, mappings and pandas tables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from cpknight.core.errors import InputError, quote
from cpknight.core.words import plural
from cpknight.graphs.matrix import Matrix
from cpknight.graphs.metrics import Floats
from cpknight.graphs.points import Points


def as_points(points: Any, metric: str) -> Points:
    """
    >>> as_points({"home": (0, 0), "shop": (3, 4)}, "manhattan").weights([0], [1])
    [7.0]
    """
    labels = None
    if isinstance(points, Mapping):
        labels, points = list(points), list(points.values())
    return Points(_numbers(points, labels, "points", "each point is a row of coordinates"), metric, labels)


def as_matrix(distances: Any) -> Matrix:
    """A mapping of mappings has no move where it has no entry.

    >>> list(as_matrix({"a": {"b": 2}, "b": {}}).edges())
    [('a', 'b', 2)]
    """
    labels = None
    if is_table(distances):
        labels, distances = _aligned(*_named_rows(distances))
    elif isinstance(distances, Mapping):
        rows = distances
        labels, distances = list(rows), list(rows.values())
        if all(isinstance(row, Mapping) for row in distances):
            labels = list(dict.fromkeys([*rows, *(head for row in distances for head in row)]))
            distances = [[rows.get(tail, {}).get(head, np.inf) for head in labels] for tail in labels]
    return Matrix(_numbers(distances, labels, "distances", "each node has a row of distances"), labels)


def is_table(value: Any) -> bool:
    return hasattr(value, "columns") and hasattr(value, "index")


def _named_rows(table: Any) -> tuple[list[Any], Any]:
    """The rows' names, from the index or else from the first column of text; and the rest of the table."""
    if are_positions(table.index) and len(table):
        for heading, column in table.items():
            if all(isinstance(cell, str) for cell in column):
                return column.tolist(), table.drop(columns=heading)
    return table.index.tolist(), table


def are_positions(labels: Any) -> bool:
    return list(labels) == list(range(len(labels)))


def _aligned(labels: list[Any], table: Any) -> tuple[list[Any], Any]:
    """The names, and the entries with their columns in the order of the rows."""
    headings, entries = table.columns.tolist(), table.to_numpy()
    if len(headings) != len(labels):
        return labels, entries
    # A CSV file's headings are text even where its rows' names are numbers.
    for spelling in (lambda label: label, str):
        places = {spelling(heading): place for place, heading in enumerate(headings)}
        if places.keys() == set(map(spelling, labels)):
            return labels, entries[:, [places[spelling(label)] for label in labels]]
    if are_positions(labels) or are_positions(headings):
        return (headings if are_positions(labels) else labels), entries
    odd = next(name for name in [*labels, *headings] if (name in labels) != (name in headings))
    raise InputError(f"{quote(odd)} must name both a row and a column of the distances")


def _numbers(rows: Any, labels: list[Any] | None, subject: str, rule: str) -> Floats:
    """Rows of equal length. None, like a masked entry, becomes NaN."""
    if isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in "iuf":
        return np.asarray(np.ma.filled(rows.astype(np.float64), np.nan))
    if not _is_row(rows):
        advice = "; from_file reads a file" if isinstance(rows, str) or hasattr(rows, "__fspath__") else ""
        raise InputError(
            f"the {subject} must be an array, a list, a mapping or a table, not {quote(rows)}{advice}"
        )
    numbers: list[Floats] = []
    for place, row in enumerate(rows):
        name = quote(place if labels is None else labels[place])
        if not _is_row(row):
            raise InputError(f"{rule}, but {name} has {quote(row)}")
        numbers.append(_row_of_numbers(list(row), name))
        if len(numbers[-1]) != len(numbers[0]):
            found = plural(len(numbers[-1]), "number")
            raise InputError(f"the row of {name} has {found}, but the first has {len(numbers[0]):,}")
    return np.array(numbers)


def _is_row(value: Any) -> bool:
    is_scalar = getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not (is_scalar or isinstance(value, str | bytes | Mapping))


def _row_of_numbers(cells: list[Any], name: str) -> Floats:
    for kind in set(map(type, cells)):
        if issubclass(kind, bool) or not issubclass(kind, Real | Decimal | None):
            cell = next(cell for cell in cells if type(cell) is kind)
            raise InputError(f"the row of {name} has {quote(cell)}, which is not a number")
    try:
        return np.array(cells, dtype=np.float64)
    except (OverflowError, ValueError):
        raise InputError(f"the row of {name} has a number that no float can hold") from None
