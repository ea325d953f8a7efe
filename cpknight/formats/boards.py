"""Board drawings, in which "." is a cell and "#" a hole unless other characters are named."""

import re
from collections import Counter
from dataclasses import dataclass

from cpknight.boards import Board
from cpknight.core import limits
from cpknight.core.errors import InputError, quote
from cpknight.core.words import MOST_NAMED
from cpknight.formats.meshes import is_mesh, mesh_board
from cpknight.formats.source import FilePath, Line, Source, has_words

_SEPARATORS = ",;|\"'"
_SIZE_LINE = re.compile(r"(\d{1,9})(?:[\s,;xX\N{MULTIPLICATION SIGN}]+(\d{1,9}))?[\s,;]*")


def read_board(path: FilePath, *, cell: str = ".", hole: str = "#") -> Board:
    """The board drawn in a file ("-" is standard input). A title, or its rows and columns, may come first.

    `cell` and `hole` list the characters that draw each.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "ring.txt").write_text("A ring\\n. . .\\n. # .\\n. . .\\n")
    ...     len(read_board(Path(folder, "ring.txt")))
    8
    """
    legend = _Legend(cell, hole)
    source = Source.read(path)
    if is_mesh(source):
        return mesh_board(source)
    lines = [line for line in source.lines() if legend.squares(line)]
    top = next((i for i, line in enumerate(lines) if not _is_heading(line, lines[-1], legend)), len(lines))
    if top == len(lines):
        raise source.error(
            f"the file has no drawing, in which {quote(cell)} is a cell and {quote(hole)} a hole"
        )
    rows = {line.number: legend.squares(line) for line in lines[top:]}
    _check_characters(source, rows, legend)
    if legend.has_blanks:
        headings = lines[top - 1].number if top else 0
        text = "\n" * headings + source.text.split("\n", headings)[-1]  # Errors keep their line numbers.
    else:
        _check_widths(source, rows)
        _check_alignment(source, rows, legend)
        text = "\n".join(rows.values())
    with source.blame():
        limits.check_limit(sum(map(len, rows.values())), limits.MAX_CELLS, "squares", "the drawing")
        board = Board.from_text(text, cell=cell, hole=hole)
    for line in lines[:top]:
        _check_size_line(source, line, *board.shape)
    return board


@dataclass(frozen=True)
class _Legend:
    cell: str
    hole: str

    def __post_init__(self) -> None:
        for name, characters in (("cell", self.cell), ("hole", self.hole)):
            if not isinstance(characters, str):
                raise InputError(f"{name} must be a string, not {quote(characters)}")

    @property
    def characters(self) -> str:
        return self.cell + self.hole

    @property
    def has_blanks(self) -> bool:
        return " " in self.characters

    def spaced(self, text: str) -> str:
        """With a space for each separator. Word processors join three dots into one character."""
        table = {ord(separator): " " for separator in _SEPARATORS if separator not in self.characters}
        return text.replace("\N{HORIZONTAL ELLIPSIS}", "...").translate(table)

    def squares(self, line: Line) -> str:
        return "".join(self.spaced(line.text).split())


def _is_heading(line: Line, last_row: Line, legend: _Legend) -> bool:
    """A title or a size, which cannot be a row like the last one, even a row with other characters in it."""
    squares = legend.squares(line)
    drawn = sum(map(squares.count, set(legend.characters)))
    groups, usual = ([len(group) for group in legend.spaced(each.text).split()] for each in (line, last_row))
    is_row_shaped = sum(groups) == sum(usual) and (groups == usual or len(groups) == 1)
    if _SIZE_LINE.fullmatch(line.text):
        # Where digits draw the squares, a row looks like a size.
        return drawn < len(squares) or (len(squares) < sum(usual) and not legend.has_blanks)
    if is_row_shaped and line is not last_row and not line.text.endswith(":"):
        return False
    return has_words(line.text) and 2 * drawn < len(squares)


def _check_characters(source: Source, rows: dict[int, str], legend: _Legend) -> None:
    for number, row in rows.items():
        if strangers := sorted(set(row).difference(legend.characters), key=row.index):
            others = f", nor is {' or '.join(map(quote, strangers[1:MOST_NAMED]))}" if strangers[1:] else ""
            known = f"neither a cell ({quote(legend.cell)}) nor a hole ({quote(legend.hole)})"
            advice = "--cell and --hole name other characters"
            raise source.error(f"{quote(strangers[0])} is {known}{others}; {advice}", number)


def _check_widths(source: Source, rows: dict[int, str]) -> None:
    width = Counter(map(len, rows.values())).most_common(1)[0][0]
    model = next(number for number, row in rows.items() if len(row) == width)
    for number, row in rows.items():
        if len(row) != width:
            raise source.error(
                f"{quote(row)} is {len(row)} squares wide, but line {model} is {width}", number
            )


def _check_alignment(source: Source, rows: dict[int, str], legend: _Legend) -> None:
    """One row out of line is a slip. Several, in a drawing without a hole, probably have blanks for holes."""
    if any(hole in row for row in rows.values() for hole in legend.hole):
        return
    texts = source.text.split("\n")
    layouts = {
        number: re.sub(r"\S", ".", re.sub(r"\s", " ", legend.spaced(texts[number - 1]))).rstrip()
        for number in rows
    }
    usual = Counter(layouts.values()).most_common(1)[0][0]
    shifted = [number for number, layout in layouts.items() if layout != usual]
    if len(shifted) > 1:
        raise source.error(
            'the rows do not line up; a blank is not a hole, unless --hole " " says so', shifted[0]
        )


def _check_size_line(source: Source, line: Line, rows: int, columns: int) -> None:
    if size := _SIZE_LINE.fullmatch(line.text):
        promised_rows, promised_columns = int(size[1]), int(size[2] or columns)
        if (promised_rows, promised_columns) != (rows, columns):
            raise source.error(
                f"the size is {quote(line.text)}, but the drawing is {rows}x{columns}", line.number
            )
