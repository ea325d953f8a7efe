"""A data frame of points, read by the same code as a file."""

from typing import Any

from cpknight.core.errors import InputError
from cpknight.formats.choices import Choices
from cpknight.formats.graphs.tables import points
from cpknight.formats.graphs.tables.headers import Columns
from cpknight.formats.graphs.tables.table import Row, Table
from cpknight.formats.source import Source
from cpknight.graphs.points import Points
from cpknight.graphs.tables import are_positions, as_points


class _Frame(Source):
    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"in row {line - 1} of the table, {message}" if line else message)


def points_of(frame: Any, metric: str | None, choices: Choices) -> Points:
    """The names keep their types. They are the index, unless that only counts."""
    has_index = not are_positions(frame.index)
    if not len(frame) or (are_positions(frame.columns) and not choices.given):
        # It has no header, and so is an array, with perhaps a column of names.
        text = [
            heading for heading, column in frame.items() if all(isinstance(cell, str) for cell in column)
        ][:1]
        names = frame[text[0]] if text and not has_index else frame.index
        found = as_points(frame.drop(columns=text).to_numpy(), metric or "euclidean")
        return Points(found.coordinates, found.metric, names.tolist())
    cells = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    body = [Row.of(number, (str(cell).strip() for cell in row)) for number, row in enumerate(cells, 1)]
    header = Row.of(0, (str(heading).strip() for heading in frame.columns))
    table = Table(_Frame("", "", choices), ",", body, [])
    names = header.fields + [""] * (header.cells - len(header.fields))
    coordinates, metric, column = points.parts(Columns(table, names, body, [], header), metric)
    is_by_column = column is not None and (choices.names is not None or not has_index)
    return Points(coordinates, metric, (frame.iloc[:, column] if is_by_column else frame.index).tolist())
