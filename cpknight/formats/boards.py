"""Board drawings: "." is a cell and "#" a hole."""

import re
from collections import Counter

from cpknight.boards import Board
from cpknight.core import limits
from cpknight.core.errors import quote
from cpknight.formats.source import FilePath, Line, Source, has_words

_SEPARATOR = re.compile(r"""[\s,;|"']+""")
_SIZE_LINE = re.compile(r"(\d{1,9})(?:[\s,;xX\N{MULTIPLICATION SIGN}]+(\d{1,9}))?[\s,;]*")


def read_board(path: FilePath) -> Board:
    """The board drawn in a file ("-" is standard input). A title, or its rows and columns, may come first.

    >>> file = getfixture("tmp_path") / "ring.txt"
    >>> _ = file.write_text("A ring\\n. . .\\n. # .\\n. . .\\n")
    >>> len(read_board(file))
    8
    """
    source = Source.read(path)
    lines = [line for line in source.lines() if _squares(line)]
    top = next((i for i, line in enumerate(lines) if not _is_heading(line)), len(lines))
    rows = {line.number: _squares(line) for line in lines[top:]}
    if not rows:
        raise source.error('the file has no drawing, in which "." is a cell and "#" a hole')
    _check_rows(source, rows)
    _check_alignment(source, rows)
    for line in lines[:top]:
        _check_size_line(source, line, len(rows), len(rows[lines[top].number]))
    with source.blame():
        limits.check_limit(sum(map(len, rows.values())), limits.MAX_CELLS, "squares", "the drawing")
        return Board.from_text("\n".join(rows.values()))


def _squares(line: Line) -> str:
    return _with_plain_dots(_SEPARATOR.sub("", line.text))


def _with_plain_dots(text: str) -> str:
    """Word processors join three dots into one character."""
    return text.replace("\N{HORIZONTAL ELLIPSIS}", "...")


def _is_heading(line: Line) -> bool:
    """A title has words, and more of them than squares, so a row with a slip in it is none."""
    squares = _squares(line)
    drawn = squares.count(".") + squares.count("#")
    return bool(_SIZE_LINE.fullmatch(line.text)) or (has_words(line.text) and 2 * drawn < len(squares))


def _check_rows(source: Source, rows: dict[int, str]) -> None:
    for number, row in rows.items():
        if stranger := re.search("[^.#]", row):
            raise source.error(f'{quote(stranger[0])} is neither a cell (".") nor a hole ("#")', number)
    width = Counter(map(len, rows.values())).most_common(1)[0][0]
    model = next(number for number, row in rows.items() if len(row) == width)
    for number, row in rows.items():
        if len(row) != width:
            raise source.error(
                f"{quote(row)} is {len(row)} squares wide, but line {model} is {width}", number
            )


def _check_alignment(source: Source, rows: dict[int, str]) -> None:
    """One row out of line is a slip. Several, in a drawing without a "#", probably have blanks for holes."""
    if any("#" in row for row in rows.values()):
        return
    texts = source.text.split("\n")
    layouts = {number: re.sub("[^.]", " ", _with_plain_dots(texts[number - 1])).rstrip() for number in rows}
    usual = Counter(layouts.values()).most_common(1)[0][0]
    shifted = [number for number, layout in layouts.items() if layout != usual]
    if len(shifted) > 1:
        raise source.error(
            'the rows do not line up; a blank is not a hole, so draw each with "#"', shifted[0]
        )


def _check_size_line(source: Source, line: Line, rows: int, columns: int) -> None:
    if size := _SIZE_LINE.fullmatch(line.text):
        promised_rows, promised_columns = int(size[1]), int(size[2] or columns)
        if (promised_rows, promised_columns) != (rows, columns):
            raise source.error(
                f"the size is {quote(line.text)}, but the drawing is {rows}x{columns}", line.number
            )
