"""A file as rows of fields."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from cpknight.core.errors import InputError, quote
from cpknight.formats.graphs.values import as_count
from cpknight.formats.source import Source

# A title, a header or a count is looked for among this many rows.
TOP_ROWS = 30
SPACE = " "

_TITLE_NOUN = re.compile(
    r"\b(adjacency|matrix|graph|network|list|table|map|example|data|edges|roads|cities|distances?)\b",
    re.IGNORECASE,
)
_LINKING_WORD = re.compile(r"\b(the|of|and|with|between|my|our)\b", re.IGNORECASE)


class Evidence(IntEnum):
    """How strongly a table's content speaks for a form."""

    NONE = auto()
    SLIGHT = auto()  # Worth a warning, if it is read as another.
    DOUBTFUL = auto()  # Only the user can say.
    CLEAR = auto()


class Row(NamedTuple):
    line: int
    fields: list[str]  # Without the blank ones at the end.
    cells: int  # With them.

    @classmethod
    def of(cls, line: int, cells: list[str]) -> "Row":
        end = len(cells)
        while end and not cells[end - 1]:
            end -= 1
        return cls(line, cells if end == len(cells) else cells[:end], len(cells))

    def field(self, column: int) -> str:
        return self.fields[column] if column < len(self.fields) else ""

    def after(self, columns: int) -> "Row":
        return Row(self.line, self.fields[columns:], self.cells - columns)

    @property
    def text(self) -> str:
        return " ".join(self.fields).strip()

    @property
    def lone_count(self) -> int | None:
        return as_count(self.fields[0]) if len(self.fields) == 1 else None

    @property
    def has_title_noun(self) -> bool:
        """This tells "Road map" from the two nodes "Bern Basel", or "Isle of Man, Dublin"."""
        return _TITLE_NOUN.search(self.text) is not None

    @property
    def sounds_like_title(self) -> bool:
        return self.has_title_noun or _LINKING_WORD.search(self.text) is not None


@dataclass(frozen=True)
class Table:
    source: Source
    separator: str
    rows: list[Row]  # At least one, and none is empty.
    caption: list[str]  # The words of a comment just above the rows, which may name the columns.

    def doubt(self, row: Row | None, **meanings: str) -> InputError:
        """The refusal of a row, or of the whole table, that has a meaning in each of several formats."""
        choices = " or ".join(f"{meaning} (--format {format})" for format, meaning in meanings.items())
        if row is None:
            return self.source.error(f"this could be {choices}")
        return self.source.error(f"{quote(row.text)} could be {choices}", row.line)


def usual_width(rows: list[Row]) -> int:
    """The commonest number of fields. A tie goes to the later rows, as titles come first."""
    return Counter(len(row.fields) for row in reversed(rows)).most_common(1)[0][0]


def is_numbering(names: list[str]) -> bool:
    """Whether the names just count up from 0 or 1, as a data frame's do by default."""
    return any(all(as_count(name) == i for i, name in enumerate(names, first)) for first in (0, 1))


def with_index_column(header: Row, body: list[Row]) -> Row:
    """A printed data frame has no name above its index, so its header is one short."""
    if body and usual_width(body) == header.cells + 1 and is_numbering([row.fields[0] for row in body]):
        return Row.of(header.line, ["", *header.fields])
    return header
