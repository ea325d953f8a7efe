"""A file as rows of fields, which the csv module splits."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from cpknight.core.clock import paced
from cpknight.core.errors import InputError, quote
from cpknight.formats.graphs.building import check_size
from cpknight.formats.graphs.values import as_count, is_number
from cpknight.formats.source import Line, Source, has_words

TOP_ROWS = 30  # A title, a header or a count is looked for among this many.
SPACE = " "

_SEPARATORS = ";\t,|"  # A tie goes to the first: "a;b;7,5" has a decimal comma.
_SAMPLE_LINES = 200
_DECLARED_SEPARATOR = re.compile(r'^ *"?sep=(.)"?[ \t,;]*$', re.MULTILINE)
# A spreadsheet's "#N/A" or "#DIV/0!" begins no comment. The line under a Markdown table's header is one.
_COMMENT = re.compile(r"\s*+(?:#(?!N/A|[A-Z/0]+[!?])|%|//|[|:+ ]*+(?:---|===)[-=|:+\s]*+$)")
_TRAILING_COMMENT = re.compile(r"(?<=\s)#(?!\S)")
_QUOTED = re.compile(r'"[^"]*+"')
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_WITH_SPACES = re.compile(r"[^\s,]+ +[^\s,]+(?: +(?:[^\s,]+|-?\d+,\d+))+")
# As Python prints them: the rows of an array; a row as a tuple; networkx's nodes and attributes.
_ARRAY_BRACKETS = re.compile(r"(?m)^[ \t]*+\[+|\]+[,;]?[ \t]*+$")
_TUPLE_ROW = re.compile(r"(?m)^[ \t]*+\(([^()\n]*+)\),?[ \t]*+$")
_PRINTED_OBJECT = re.compile(r"""(?m)(?<![^\s,;])\([^()"\n]*+\)(?![^\s,;])|(?<![^\s,;])\{['"].*\}[ \t]*+$""")
_TITLE_NOUN = re.compile(
    r"(?i)\b(graph|network|list|table|map|matrix|example|data|edges|roads|cities|distances?)\b"
)
_LINKING_WORD = re.compile(r"\b(the|of|and|with|between|my|our)\b", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    fields: list[str]  # Without the blank ones at the end.
    cells: int  # With them.

    @classmethod
    def of(cls, line: int, cells: Iterable[str]) -> "Row":
        count = len(fields := list(cells))
        while fields and not fields[-1]:
            fields.pop()
        return cls(line, fields, count)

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
    comments: list[Line]  # Those above the first row.

    def doubt(self, row: Row | None, **meanings: str) -> InputError:
        """The refusal of a row, or of the whole table, that has a meaning in each of several formats."""
        choices = " or ".join(f"{meaning} (--format {format})" for format, meaning in meanings.items())
        return self.source.error(f"{quote(row.text) if row else 'this'} could be {choices}", row and row.line)

    @property
    def caption(self) -> list[Row]:
        """The last comment above the rows, in which NumPy and SNAP name the columns."""
        return [Row.of(line, re.findall(r"[^\s,;|#%/]+", text)) for line, text in self.comments[-1:]]


def usual_width(rows: list[Row]) -> int:
    """The commonest number of fields. A tie goes to the later rows, as titles come first."""
    return Counter(len(row.fields) for row in reversed(rows[-_SAMPLE_LINES:])).most_common(1)[0][0]


def is_numbering(names: list[str]) -> bool:
    """Whether the names just count up from 0 or 1, as a data frame's do by default."""
    return any(all(as_count(name) == i for i, name in enumerate(names, first)) for first in (0, 1))


def read_table(source: Source) -> Table:
    check_size(source, edges=source.text.count("\n") - TOP_ROWS, subject="the file, at one edge a line,")
    declared = _DECLARED_SEPARATOR.search(source.text, 0, 2_000)
    lines = _as_csv(source.text.replace(declared[0], "", 1) if declared else source.text).split("\n")
    sample = lines if len(lines) <= _SAMPLE_LINES else lines[:TOP_ROWS] + lines[-_SAMPLE_LINES:]
    # A spreadsheet keeps the "sep=" line of a file that it saves again with another separator.
    separator = declared[1] if declared and declared[1] in "".join(sample) else separator_of(sample)
    comments: list[Line] = []
    rows = [row for row in split(source, enumerate(lines, 1), separator, comments) if row.fields]
    if "#" in source.text or comments:
        rows = _with_names_like_comments(
            source, _without_remarks(source, rows, lines, separator), comments, separator
        )
    if not rows:
        raise source.error("the file holds no graph")
    above = [comment for comment in comments if comment.number < rows[0].line]
    return Table(source, separator, _without_margin(rows), above)


def _as_csv(text: str) -> str:
    if re.search(r"(?m)^[ \t]*+\[+[-\d\s]", text[:10_000]):
        text = _ARRAY_BRACKETS.sub("", re.sub(r"(?<=\]),? ?(?=\[)", "\n", text))
    if "(" in text[-200:]:
        text = _TUPLE_ROW.sub(r"\1", text)
    if re.search(r"\{['\"}].*\s*\Z|^\(.*\s*\Z", text[-1_000:], re.MULTILINE):
        text = _PRINTED_OBJECT.sub(lambda found: '"' + found[0].strip().replace('"', "'") + '"', text)
    return text


def separator_of(lines: list[str]) -> str:
    """The one that the most lines have, outside quotes. Failing half of them, a space."""
    votes, counted = Counter[str](), 0
    for whole in _QUOTED.sub("_", "\n".join(line for line in lines if not _COMMENT.match(line))).split("\n"):
        line = re.sub(",\t+", ",", _TRAILING_COMMENT.split(whole)[0]).strip()
        if _WITH_SPACES.fullmatch(line.rstrip(",;")) or re.search(r"[;\t|]", line.rstrip(";")):
            line = _DECIMAL_COMMA.sub("", line)
        counted += bool(re.search(r"[\s,;|]", line)) and (
            SPACE in line or len(line.rstrip(",;").split(",")) > 1
        )
        votes.update(mark for mark in _SEPARATORS if mark in (line.rstrip(",;") if SPACE in line else line))
    best = max(_SEPARATORS, key=votes.__getitem__)
    return (
        best if votes[best] and 2 * votes[best] >= counted + (counted < 3 and SPACE in lines[-1]) else SPACE
    )


def split(
    source: Source, lines: Iterable[tuple[int, str]], separator: str, comments: list[Line] | None = None
) -> Iterator[Row]:
    """A row goes on past a line break inside a quoted field. Comments go to their list, if there is one."""
    first, is_open = 0, False

    def texts() -> Iterator[str]:
        nonlocal first, is_open
        for number, text in paced(lines):
            if is_open:
                yield "\n" + text
            elif comments is not None and _COMMENT.match(text):
                comments.append(Line(number, text.strip()))
            else:
                first, is_open = number, True
                yield text.replace("\t", SPACE).strip().rstrip(",;") if separator == SPACE else text
        if is_open:
            raise source.error("a quotation mark is not closed", first)

    try:
        for fields in csv.reader(texts(), delimiter=separator, skipinitialspace=True):
            is_open = False
            yield Row.of(first, fields if separator == SPACE else _tidied(fields))
    except csv.Error as error:
        raise source.error(
            f"this is not valid CSV; is a quotation mark not closed? ({error})", first
        ) from None


def _tidied(fields: list[str]) -> list[str]:
    """Without stray spaces. Those between numbers separate too, unless they mark thousands."""
    if "".join(fields).isalnum():
        return fields
    tidy = []
    for field in fields:
        words = field.split()
        are_numbers = len(words) > 1 and all(map(is_number, words)) and not is_number(" ".join(words))
        tidy += words if are_numbers else [" ".join(words)]
    return tidy


def _without_remarks(source: Source, rows: list[Row], lines: list[str], separator: str) -> list[Row]:
    """Without the "# toll" of "a,b,7 # toll", if the row is whole without it, as "a,Dock # 2,7" is not."""
    marked = {row.line for row in rows if _TRAILING_COMMENT.search(_QUOTED.sub("", lines[row.line - 1]))}
    if not marked:
        return rows
    plain, uses = (
        [row for row in rows if row.line not in marked],
        Counter(f for row in rows for f in row.fields),
    )
    width = usual_width(plain) if plain else min(len(row.fields) for row in rows)

    def whole(row: Row) -> Row:
        for mark in _TRAILING_COMMENT.finditer(text := lines[row.line - 1]):
            if text.count('"', 0, mark.start()) % 2 == 0:
                (cut,) = split(source, [(row.line, text[: mark.start()])], separator)
                is_name = uses[row.field(cut.cells - 1)] > 1 and not is_number(cut.field(cut.cells - 1))
                if separator == SPACE or (cut.cells >= width and not is_name):
                    return cut
        return row

    return [whole(row) if row.line in marked else row for row in rows]


def _with_names_like_comments(
    source: Source, rows: list[Row], comments: list[Line], separator: str
) -> list[Row]:
    """A line such as "#1,A,7" is a row if "#1" is a name elsewhere."""
    tight = [(line, text) for line, text in comments if re.match(r'[#%][^\s#%"][^"]*$', text)]
    if not tight:
        return rows
    suspects = list(split(source, tight, separator))
    names = {field for row in rows for field in row.fields}
    known = names | {row.field(1) for row in suspects}
    for row in suspects if rows else ():
        fits = len(row.fields) == usual_width(rows) and (is_number(row.fields[-1]) or row.field(1) in names)
        is_struck_out = (
            is_number(rows[-1].fields[0]) if is_number(bare := row.fields[0][1:]) else bare in names
        )
        if fits and row.fields[0] not in known and not is_struck_out:
            advice = "put a name in double quotes, or a space after a comment's mark"
            raise source.error(
                f"{quote(row.fields[0])} could be a name or begin a comment; {advice}", row.line
            )
    return sorted(rows + [row for row in suspects if row.fields[0] in known])


def _without_margin(rows: list[Row]) -> list[Row]:
    """A table need not begin in a sheet's first column, though its title may."""
    if rows[-1].fields[0]:
        return rows
    indents = [next(column for column, field in enumerate(row.fields) if field) for row in rows]
    titles = next((i for i, row in enumerate(rows) if len(row.fields) > 1 or not has_words(row.text)), 0)
    margin = min(indents[titles:])
    return [row.after(min(margin, indent)) for row, indent in zip(rows, indents, strict=True)]
