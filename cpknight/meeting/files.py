"""Meeting cases: a count, then three knights' squares for each case."""

import re
from typing import NamedTuple

from cpknight.boards import Board, as_board
from cpknight.core.errors import quote
from cpknight.formats.source import FilePath, Line, Source, has_words
from cpknight.meeting.problem import Meeting

_KNIGHTS = 3
_SQUARE = re.compile(r"[a-z]{1,2} ?\d{1,9}(?!\d)", re.IGNORECASE)
_SEPARATORS = re.compile(r"""[\s,;|"'()\[\]]+""")
_FIELD = re.compile(rf"{_SQUARE.pattern}(?= |$|{_SQUARE.pattern})|\S+", re.IGNORECASE)
_COUNT = re.compile(r"(?:cases?:? )?(\d{1,18})(?: cases?)?(?: |$)", re.IGNORECASE)


class _Count(NamedTuple):
    line: int
    cases: int


def read_meetings(path: FilePath, *, board: Board | int = 8) -> list[Meeting]:
    """The cases in a file ("-" is standard input). The count may be left out.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "cases.txt")
    ...     _ = file.write_text("2\\nA1 A1 A1\\nb2, d3, f4\\n")
    ...     len(read_meetings(file))
    2
    """
    board = as_board(board)
    source = Source.read(path)
    count, lines = _count_and_rest(source)
    squares = [(line.number, square) for line in lines for square in _squares(source, line, board)]
    _check_cases(source, count, lines, len(squares))
    meetings = []
    for start in range(0, len(squares), _KNIGHTS):
        with source.blame(squares[start][0]):
            meetings.append(Meeting(board, [square for _, square in squares[start : start + _KNIGHTS]]))
    return meetings


def _count_and_rest(source: Source) -> tuple[_Count | None, list[Line]]:
    """The count, if there is one, and the lines of squares, in which one space separates."""
    spaced = (Line(number, _SEPARATORS.sub(" ", text).strip()) for number, text in source.lines())
    lines = [line for line in spaced if line.text and not line.text.startswith("#")]
    count = None
    for i, line in enumerate(lines):
        found = _COUNT.match(line.text) if count is None else None
        if found and not _is_title(rest := line.text[found.end() :]):
            count = _Count(line.number, int(found[1]))
            if rest:
                return count, [Line(line.number, rest), *lines[i + 1 :]]
        elif not _is_title(line.text):
            return count, lines[i:]
    if count is None:
        raise source.error("the file has no cases; it needs a count, then three squares such as a1 for each")
    return count, []


def _is_title(text: str) -> bool:
    """A title has words and few squares, so a case with a slip in it is none."""
    words = text.split()
    squares = sum(_SQUARE.fullmatch(word) is not None for word in words)
    return has_words(text) and (squares < 2 or len(words) > 2 * squares)


def _squares(source: Source, line: Line, board: Board) -> list[str]:
    squares = [field.replace(" ", "") for field in _FIELD.findall(line.text)]
    for square in squares:
        with source.blame(line.number):
            board.cell(square)
    return squares


def _check_cases(source: Source, count: _Count | None, lines: list[Line], squares: int) -> None:
    """After a count, line breaks do not matter; but a line for each case must give each three squares."""
    is_complete = count is not None and squares == _KNIGHTS * count.cases
    if count is None or len(lines) == count.cases or not is_complete:
        sizes = [len(_FIELD.findall(line.text)) for line in lines]
        for line, size in zip(lines, sizes, strict=True):
            if size % _KNIGHTS and (count is None or max(sizes) > 1):
                raise source.error(f"a case is three squares, but {quote(line.text)} has {size}", line.number)
    if count is not None and not is_complete:
        needed = f"the count of {count.cases:,} calls for {_KNIGHTS * count.cases:,} squares"
        raise source.error(f"{needed}, but the file has {squares:,}", count.line)
