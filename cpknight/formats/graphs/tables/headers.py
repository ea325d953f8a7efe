"""The one way in which a column is found: by the user's word, or else by its whole name."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from cpknight.core.errors import InputError, quote
from cpknight.core.words import MOST_NAMED, plural
from cpknight.formats.graphs.tables.table import SPACE, TOP_ROWS, Row, Table, is_numbering, usual_width
from cpknight.formats.graphs.values import as_count, is_number

_NODE = "(?:node|vertex|city|town|point|stop|station|id|name)"
_AXIS = "(?:coord|coordinate|koordinate|pos|position|location|loc|point|geo|gps|stop|city)?"
# The names of each role, in lower case and without spaces or punctuation.
_ROLES = {
    "source": f"{_NODE}?(?:source|src|from|start|origin|tail|u|von|départ|origen){_NODE}*|{_NODE}[1a]",
    "target": f"{_NODE}?(?:target|dst|to|end|dest|destination|head|v|nach|arrivée|destino){_NODE}*"
    f"|{_NODE}[2b]",
    "weight": "w|weights?|costs?|dist|distances?|distanz|entfernung|length|km|kilomet(?:re|er)s|mi|miles"
    "|met(?:re|er)s|time|duration|seconds|secs?|minutes|mins?|hours|price|fare|toll",
    "x": f"{_AXIS}(?:x|easting){_AXIS}",
    "y": f"{_AXIS}(?:y|northing){_AXIS}",
    "z": f"{_AXIS}z{_AXIS}",
    "latitude": f"{_AXIS}(?:lat|latitude?|latitudine|breite|breitengrad){_AXIS}",
    "longitude": f"{_AXIS}(?:lon|lng|long|longitude?|longitudine|länge|längengrad){_AXIS}",
    "id": f"|{_NODE}|(?:{_NODE}|edge|osm)id|no|nr|number|index|label|key|unnamed0",
}
_UNIT = re.compile(r"\s*[(\[]([^)\]]*)[)\]]\s*$")
_SAMPLE_ROWS = 200


def plain(header: str) -> str:
    """
    >>> plain("From_Node"), plain("Cost ($)")
    ('fromnode', 'cost')
    """
    return re.sub(r"[\W_]", "", _UNIT.sub("", header).casefold())


def unit(header: str) -> str:
    return found[1].strip().casefold() if (found := _UNIT.search(header)) else ""


def is_named(header: str, role: str) -> bool:
    return re.fullmatch(_ROLES[role], plain(header)) is not None


def mentions(header: str, role: str) -> bool:
    """Whether one of its words is such a name, as in "reverse_cost". That can only raise a doubt."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
    return any(is_named(word, role) for word in words)


@dataclass(frozen=True)
class Columns:
    """A table's rows under their header. Without one, the columns' names are blank."""

    table: Table
    names: list[str]
    body: list[Row]
    above: list[Row]
    header: Row | None = None

    def called(self, role: str) -> int | None:
        columns = [column for column, name in enumerate(self.names) if is_named(name, role)]
        if len(columns) > 1:
            flag = "--ends" if role in ("source", "target") else "--coordinates"
            raise self.error(f"the {role} could be {self.listed(columns)}; choose with {flag}")
        return columns[0] if columns else None

    def chosen(self, wanted: Iterable[Any], keyword: str) -> list[int]:
        columns = []
        for name in map(str, wanted):
            found = _matches(self.names, name)
            if self.header is None and 0 < (as_count(name) or 0) <= len(self.names):
                found = [int(name) - 1]
            if not found:
                known = f"the columns are {self.listed(range(len(self.names)), 'and')}"
                known = known if self.header else f"no row above the data has all of the {keyword}"
                raise self.error(f"there is no column {quote(name)} for {keyword}; {known}")
            if len(found) > 1 or found[0] in columns:
                raise self.error(f"{quote(name)} is used twice, so it cannot stand for the {keyword}")
            columns += found
        return columns

    def texts(self, column: int) -> list[str]:
        return [row.fields[column] if column < len(row.fields) else "" for row in self.body]

    def holds_numbers(self, column: int) -> bool:
        return holds_numbers(self.body, column)

    def listed(self, columns: Iterable[int], word: str = "or") -> str:
        names = [
            quote(self.names[column]) if self.names[column] else f"column {column + 1}" for column in columns
        ]
        *others, last = names[: 2 * MOST_NAMED]
        return f"{', '.join(others)} {word} {last}" if others else last

    def error(self, message: str) -> InputError:
        return self.table.source.error(message, self.header and self.header.line)

    def check_widths(self, noun: str) -> None:
        """Under a header, a row may lack its last fields."""
        width = len(self.names)
        for row in self.body:
            if len(row.fields) > width or (len(row.fields) < width and self.header is None):
                found = f"{quote(row.text)} has {plural(len(row.fields), 'field')}"
                raise self.table.source.error(f"{found}, but {noun} here has {width}", row.line)


def holds_numbers(rows: list[Row], column: int) -> bool:
    """Mostly. A slip among them gets its own message later."""
    texts = [text for row in rows[-_SAMPLE_ROWS:] if (text := row.field(column))]
    return 2 * sum(is_number(text) or is_number(text.replace(",", ".")) for text in texts) >= max(
        len(texts), 1
    )


def under_header(table: Table, is_header: Callable[[list[str]], bool]) -> Columns | None:
    """Under the first row that passes the test, or else under such a caption."""
    rows = table.rows
    captions = [(0, row) for row in table.caption if len(row.fields) == len(rows[0].fields)]
    for top, row in [*enumerate(rows[: min(TOP_ROWS, len(rows) - 1)], 1), *captions]:
        if is_header(row.fields) and _fits(table, row, rows[top:]):
            names, body = row.fields, rows[top:]
            # A printed data frame has no name above its index, so its header is one short.
            if usual_width(body) == row.cells + 1 and is_numbering([each.fields[0] for each in body]):
                names = ["", *names]
            return Columns(
                table, names + [""] * (row.cells - len(row.fields)), body, rows[: max(top - 1, 0)], row
            )
    return None


def _fits(table: Table, header: Row, body: list[Row]) -> bool:
    """Between spaces, a title such as "From A to B" has more fields than the rows, and so has "Town no."."""
    spare = usual_width(body) - len(header.fields)
    if table.separator != SPACE:
        return spare <= len(header.fields) + 1
    return spare == 0 or (spare == 1 and is_numbering([row.fields[0] for row in body]))


def has_all(wanted: Iterable[Any]) -> Callable[[list[str]], bool]:
    return lambda names: all(not is_number(str(name)) and _matches(names, str(name)) for name in wanted)


def has_roles(names: list[str], *roles: str) -> bool:
    return all(any(is_named(name, role) for name in names) for role in roles)


def _matches(names: list[str], wanted: str) -> list[int]:
    """The columns that are spelt just so; failing those, in any letter case; failing those, with a unit."""
    for spelt in (str.strip, str.casefold, plain):
        if found := [column for column, name in enumerate(names) if spelt(name) == spelt(wanted) != ""]:
            return found
    return []
