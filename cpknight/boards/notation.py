"""Squares and boards as people write them: names such as e4, and drawings."""

import re
from string import ascii_lowercase

import numpy as np

from cpknight.boards.region import Cell, Region
from cpknight.core.errors import InputError, quote
from cpknight.graphs.adjacency import Bools

_NAME = re.compile(r"([a-z]{1,14})\s*([0-9]{1,19})")
_COORDINATES = re.compile(r"[(\[]?\s*(-?[0-9]{1,19}(?:\s*,\s*-?[0-9]{1,19})*)[\s,]*[)\]]?")


def column_name(column: int) -> str:
    """0 is a, 25 is z, 26 is aa."""
    name = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        name, column = ascii_lowercase[letter] + name, column - 1
    return name


def square_name(cell: Cell, frame: Region) -> str:
    (row, col), (top, left) = cell, frame.corner
    return f"{column_name(col - left)}{top + frame.shape[0] - row}"


def parse_square_name(text: str, frame: Region) -> Cell | None:
    match = _NAME.fullmatch(text.strip().lower())
    if match is None:
        return None
    column = 0
    for letter in match[1]:
        column = 26 * column + ascii_lowercase.index(letter) + 1
    top, left = frame.corner
    return top + frame.shape[0] - int(match[2]), left + column - 1


def parse_coordinates(text: str) -> Cell | None:
    match = _COORDINATES.fullmatch(text.strip())
    return None if match is None else tuple(map(int, match[1].split(",")))


def parse_drawing(text: str, cell: str, hole: str) -> Bools:
    """The mask that is true where `text` draws a cell."""
    for name, value in (("text", text), ("cell", cell), ("hole", hole)):
        if not isinstance(value, str):
            raise InputError(f"{name} must be a string, not {quote(value)}")
    if shared := set(cell) & set(hole):
        raise InputError(f"{quote(min(shared))} cannot draw both a cell and a hole")
    rows = _rows(text.removeprefix("\ufeff"), cell, hole)
    if not rows:
        raise InputError("the drawing is empty")
    first_number, first_row = next(iter(rows.items()))
    for number, row in rows.items():
        if strangers := set(row).difference(cell, hole):
            raise InputError(
                f"line {number}: {quote(min(strangers, key=row.index))} is neither "
                f"a cell ({quote(cell)}) nor a hole ({quote(hole)})"
            )
        if len(row) != len(first_row):
            raise InputError(
                f"line {number}: {len(row)} squares, but line {first_number} has {len(first_row)}"
            )
    codes = np.frombuffer("".join(rows.values()).encode("utf-32-le", "surrogatepass"), dtype="<u4")
    return np.isin(codes, [ord(character) for character in cell]).reshape(len(rows), -1)


def _rows(text: str, cell: str, hole: str) -> dict[int, str]:
    """The squares of each row, by line number."""
    lines = {number: line for number, line in enumerate(text.splitlines(), 1) if line.strip()}
    if " " not in cell + hole:
        return {number: "".join(line.split()) for number, line in lines.items()}
    # Spaces draw squares, so a blank line between others is a row.
    numbered = list(enumerate(text.splitlines(), 1))
    if " " in cell:
        return {number: line for number, line in numbered if line}
    lines, drawn = dict(numbered[min(lines, default=1) - 1 : max(lines, default=0)]), lines.values()
    # Only shared indentation goes, and trailing holes may be left out.
    indent = min((len(line) - len(line.lstrip()) for line in drawn), default=0)
    width = max((len(line.rstrip()) for line in drawn), default=0)
    rows = {number: line.rstrip().ljust(width)[indent:] for number, line in lines.items()}
    # Where every other column is blank in all rows, those spaces only set the squares apart.
    # One such column is no evidence of that, and stays a column of holes.
    is_spaced = width - indent > 3 and not any(row[1::2].strip() for row in rows.values())
    return {number: row[::2] for number, row in rows.items()} if is_spaced else rows
