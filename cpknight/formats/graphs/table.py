"""Split a file into rows of fields, for the two formats that are tables: matrices and edge lists."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from cpknight.core.errors import quote
from cpknight.formats.graphs.building import check_size
from cpknight.formats.graphs.values import as_count, check_decimal_marks, is_number
from cpknight.formats.source import Source

# A title, a header or a count is looked for among this many rows.
TOP_ROWS = 30

_SPACE = " "
# A spreadsheet's "#N/A" or "#DIV/0!" does not begin a comment.
_NOT_DATA = re.compile(r"\s*+(#(?!N/A|[A-Z/0]+[!?])|%|//|\"?sep=.\"?\s*$|[|:+ ]*(---|===)[-=|:+ ]*$)")
_TRAILING_COMMENT = re.compile(r"\s#(\s.*)?$")
# Separators do not count in a quoted name, in a tuple, or in networkx's dictionary of attributes.
_GROUP = r'"(?:[^"]|"")*+"|\([^()]*+\)|\{.*+'
_WRAPPED_ROW = re.compile(r"\s*+(?:\[++([^][]*+)\]*+|\(([^()]*+)\)|\|(.*)\|)[,;]?\s*+")
_BETWEEN_BRACKETED_ROWS = re.compile(r"(?<=\]),? ?(?=\[)")
_DECIMAL_COMMAS = re.compile(r"[^\s,]+ +[^\s,]+(?: +(?:[^\s,]+|-?\d+,\d+))+")
_TITLE_NOUN = re.compile(
    r"\b(adjacency|matrix|graph|network|list|table|map|example|data|edges|roads|cities|distances?)\b",
    re.IGNORECASE,
)
_LINKING_WORD = re.compile(r"\b(the|of|and|with|between|my|our)\b", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    fields: list[str]  # Without the blank ones at the end.
    cells: int  # With them.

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


def split_rows(source: Source) -> list[Row]:
    """The rows that hold something, without comments and without blank columns on the left."""
    check_size(source, edges=source.text.count("\n") - TOP_ROWS, subject="the file, at one edge a line,")
    lines = [
        (number, _unwrap(part))
        for number, text in enumerate(source.text.split("\n"), 1)
        if text.strip() and not _NOT_DATA.match(text)
        for part in (_BETWEEN_BRACKETED_ROWS.split(text) if "[[" in text else [text])
    ]
    separator = _separator([text for _, text in lines[-100:]])
    rows = [row for number, text in lines if (row := _split(number, text, separator)).fields]
    if not rows:
        raise source.error("the file holds no graph")
    if len(rows[-1].fields) == 1:
        rows = _with_bits_apart(rows)
    if '"' in source.text:
        _check_quotes(source, rows)
    if separator != "," and "," in source.text:
        check_decimal_marks(
            source,
            [(row.line, field) for row in rows for field in row.fields if "." in field or "," in field],
        )
    margin = min(next(column for column, field in enumerate(row.fields) if field) for row in rows)
    return [Row(row.line, row.fields[margin:], row.cells - margin) for row in rows] if margin else rows


def _with_bits_apart(rows: list[Row]) -> list[Row]:
    """A matrix of 0 and 1 needs no separators. The last row tells "10" as a row from "10" as a count."""
    size = len(rows[-1].text)
    bits = re.compile(f"[01]{{{size}}}")
    if sum(bits.fullmatch(row.text) is not None for row in rows) < max(2, len(rows) / 2):
        return rows
    return [Row(row.line, list(row.text), size) if bits.fullmatch(row.text) else row for row in rows]


def _check_quotes(source: Source, rows: list[Row]) -> None:
    """The first half of a name with a line break in it would pass for a title."""
    for row in rows:
        for field in row.fields:
            if field.startswith('"') and field.count('"') == 1:
                raise source.error(f"the quotation mark before {quote(field[1:])} is not closed", row.line)


def usual_width(rows: list[Row]) -> int:
    """The commonest number of fields. A tie goes to the later rows, as titles come first."""
    return Counter(len(row.fields) for row in reversed(rows)).most_common(1)[0][0]


def is_numbering(names: list[str]) -> bool:
    """Whether the names just count up from 0 or 1, as a data frame's do by default."""
    numbers = [as_count(name) for name in names]
    return any(numbers == list(range(first, first + len(names))) for first in (0, 1))


def _unwrap(text: str) -> str:
    """A line without its comment, or the brackets of a printed array or the bars of a Markdown table."""
    if "#" in text and '"' not in text:
        text = _TRAILING_COMMENT.sub("", text)
    if wrapped := _WRAPPED_ROW.fullmatch(text):
        return wrapped[wrapped.lastindex or 0]
    return "" if text.strip() in ("]", "];") else text


def _separator(lines: list[str]) -> str:
    """The separator of most lines, so that a comma in a title decides nothing."""
    votes = Counter(filter(None, map(_line_separator, reversed(lines))))
    return votes.most_common(1)[0][0] if votes else _SPACE


def _line_separator(line: str) -> str | None:
    line = re.sub(",\t+", ",", re.sub(_GROUP, "_", line)).strip().rstrip(",;")
    if _DECIMAL_COMMAS.fullmatch(line) and not re.search("[;|]", line):
        return _SPACE
    return next((separator for separator in (";", "\t", ",", "|", _SPACE) if separator in line), None)


def _split(number: int, text: str, separator: str) -> Row:
    if separator == _SPACE:
        text = " ".join(text.split()).rstrip(",;")
    if re.search('["({]', text):
        fields = [_unquote(field.strip()) for field in _field_pattern(separator).findall(separator + text)]
    elif separator == _SPACE or _SPACE not in text:
        fields = [field.strip() for field in text.split(separator)]
    else:
        fields = [part for field in text.split(separator) for part in _numbers_apart(field)]
    cells = len(fields)
    while fields and not fields[-1]:
        fields.pop()
    return Row(number, fields, cells)


@cache
def _field_pattern(separator: str) -> re.Pattern[str]:
    return re.compile(rf"[{separator}]((?:{_GROUP}|[^{separator}])*+)")


def _unquote(field: str) -> str:
    if len(field) >= 2 and field[0] == field[-1] == '"':
        return field[1:-1].replace('""', '"').strip()
    return field


def _numbers_apart(field: str) -> list[str]:
    """A name may have spaces in it, but between numbers they separate."""
    parts = field.split()
    return parts if parts and all(map(is_number, parts)) else [" ".join(parts)]
