"""From a file's text to a `Table`: its records, less comments and decoration."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile

from cpknight.core.clock import paced
from cpknight.core.errors import InputError, quote
from cpknight.formats.graphs.building import check_size
from cpknight.formats.graphs.tables.fields import (
    TRAILING_COMMENT,
    numbers_apart,
    separator_of_header,
    split_line,
    usual_separator,
)
from cpknight.formats.graphs.tables.headers import is_header
from cpknight.formats.graphs.tables.table import SPACE, TOP_ROWS, Row, Table, usual_width
from cpknight.formats.graphs.values import check_decimal_marks, is_number
from cpknight.formats.source import Line, Source, has_words

# A spreadsheet's "#N/A" or "#DIV/0!" does not begin a comment.
_COMMENT = re.compile(r"[^\S\n]*+(?:#(?!N/A|[A-Z/0]+[!?])|%|//)")
_DECLARED_SEPARATOR = re.compile(r'\s*+"?sep=(.)"?[\s,;]*$')
_RULE = re.compile(r"[\s|:+]*+(?:---|===)[-=|:+\s]*+$")
# A record goes on past a line break inside a quoted field.
_RECORD = re.compile(rf'(?:{_COMMENT.pattern}.*|(?:(?<![^\s,;|])"(?:[^"]|"")*+"(?![^\s,;|])|.)*+)\n?')
_BETWEEN_BRACKETED_ROWS = re.compile(r"(?<=\]),? ?(?=\[)")


def split_table(source: Source) -> Table:
    check_size(source, edges=source.text.count("\n") - TOP_ROWS, subject="the file, at one edge a line,")
    lines = list(_records(source))
    declared = next(filter(None, (_DECLARED_SEPARATOR.match(line.text) for line in lines[:TOP_ROWS])), None)
    if declared:
        lines = [line for line in lines if line.text != declared.string]
    texts = [line.text for line in lines if not _COMMENT.match(line.text)]
    # A spreadsheet keeps the "sep=" line of a file that it saves again with another separator.
    settled = declared[1] if declared and texts and declared[1] in texts[-1] else separator_of_header(texts)
    separator = settled or usual_separator(texts)
    rows = [row for row in _without_comments(source, lines, separator) if row.fields]
    if not rows:
        raise source.error("the file holds no graph")
    if separator != SPACE:
        width = Counter(row.cells for row in rows[:TOP_ROWS]).most_common(1)[0][0] if settled else None
        rows = [row if row.cells == width else _with_numbers_apart(row) for row in paced(rows)]
    if "." in source.text and ('"' if separator == "," else ",") in source.text:
        marked = [(row.line, field) for row in rows for field in row.fields if "." in field or "," in field]
        check_decimal_marks(source, marked)
    above = [line.text for line in lines[:TOP_ROWS] if line.number < rows[0].line]
    caption = re.findall(r"[^\s,;|#%/]+", above[-1]) if above else []
    return Table(source, separator, _without_margin(_with_bits_apart(rows)), caption)


def _records(source: Source) -> Iterator[Line]:
    number = 1
    for text in paced(_RECORD.findall(source.text) if '"' in source.text else source.text.split("\n")):
        text = text.removesuffix("\n")
        if text.strip() and not _RULE.match(text):
            is_nested_list = "[[" in text and not _COMMENT.match(text)
            for part in _BETWEEN_BRACKETED_ROWS.split(text) if is_nested_list else [text]:
                yield Line(number, part)
        number += 1 + text.count("\n")


def _without_comments(source: Source, lines: list[Line], separator: str) -> list[Row]:
    """A "#" may also be part of a name. The other rows tell which it is."""
    rows = [_row(source, line, separator) for line in paced(lines)]
    comments = {i for i, line in enumerate(lines) if _COMMENT.match(line.text)}
    trailing = [i for i, line in enumerate(lines) if "#" in line.text and i not in comments]
    doubtful = [i for i in sorted(comments) if re.search(r"[^\W_]", rows[i].field(0))]
    if trailing or doubtful:
        data = [row for i, row in enumerate(rows) if i not in comments]
        uses = Counter(name for row in data for name in row.fields)
        uses.update(rows[i].field(1) for i in doubtful)
        for i in trailing:
            rows[i] = _before_comment(source, lines[i], separator, uses)
        comments -= {i for i in doubtful if rows[i].fields[0] in uses}
        _warn_if_like_data(source, [rows[i] for i in doubtful if i in comments], data)
    return [row for i, row in enumerate(rows) if i not in comments]


def _before_comment(source: Source, line: Line, separator: str, uses: Counter[str]) -> Row:
    """The row without the "# toll" of "a,b,7 # toll", but with the "# 2" of "a,Dock # 2,7"."""
    row = _row(source, line, separator)
    for mark in islice(re.finditer(r"\s#(?!\S)", line.text), 3):
        before = line.text[: mark.start()]
        if before.count('"') % 2:
            continue
        cut = _row(source, Line(line.number, before), separator)
        whole, last = row.field(cut.cells - 1), cut.field(cut.cells - 1)
        ends_field = (
            is_number(last) or (last in uses and uses[whole] <= 1) if last else cut.cells >= len(row.fields)
        )
        if separator == SPACE or ends_field or is_header(cut.fields):
            return cut
    return row


def _warn_if_like_data(source: Source, comments: list[Row], data: list[Row]) -> None:
    """A line such as "#1 Dock,A,7" has the shape of the rows, and is not one that was commented out."""
    if not comments or not data:
        return
    width, nodes = usual_width(data), {name for row in data for name in row.fields[:2]}
    for row in comments:
        name = row.fields[0].lstrip("#%/")
        fits = len(row.fields) == width and (is_number(row.fields[-1]) or row.field(1) in nodes)
        if fits and name not in nodes and not name.startswith(SPACE):
            advice = f"if {quote(row.fields[0])} is a name, put it in double quotes"
            source.warn(f"this is taken as a comment; {advice}", row.line)
            return


def _row(source: Source, line: Line, separator: str) -> Row:
    try:
        return Row.of(line.number, split_line(line.text, separator))
    except InputError as error:
        if _COMMENT.match(line.text) or TRAILING_COMMENT.search(line.text.partition('"')[0]):
            return Row.of(line.number, split_line(line.text.replace('"', ""), separator))
        raise source.error(str(error), line.number) from None


def _with_numbers_apart(row: Row) -> Row:
    if not any(SPACE in field for field in row.fields):
        return row
    fields = numbers_apart(row.fields)
    return Row(row.line, fields, row.cells + len(fields) - len(row.fields))


def _with_bits_apart(rows: list[Row]) -> list[Row]:
    """A matrix of 0 and 1 needs no separators. The last row tells "10" as a row from "10" as a count."""
    if len(rows[-1].fields) > 1:
        return rows
    bits = re.compile(f"[01]{{{len(rows[-1].text)}}}")
    if sum(bits.fullmatch(row.text) is not None for row in rows) < max(2, len(rows) / 2):
        return rows
    return [Row.of(row.line, list(row.text)) if bits.fullmatch(row.text) else row for row in rows]


def _without_margin(rows: list[Row]) -> list[Row]:
    """A table need not begin in a sheet's first column, though its title may."""
    if rows[-1].fields[0]:
        return rows
    indents = [next(column for column, field in enumerate(row.fields) if field) for row in rows]
    titles = takewhile(lambda row: len(row.fields) == 1 and has_words(row.text), rows)
    margin = min(indents[len(list(titles)) :])
    return [row.after(min(margin, indent)) for row, indent in zip(rows, indents, strict=True)]
