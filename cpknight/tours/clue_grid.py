"""Clues as a grid of text: a number for a clue, "." for a blank and "#" for a hole."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cpknight.boards import Board, Cell
from cpknight.boards.region import as_cells
from cpknight.core.errors import quote
from cpknight.core.words import plural
from cpknight.drawing.grid import EMPTY, HOLE, axis_labels
from cpknight.drawing.wording import printable
from cpknight.formats.source import FilePath, Source, has_words
from cpknight.tours.base import TourProblem

MAX_POSITIONS = 250_000
TILES_IN_A_ROW = 12

_BLANK = re.compile(r"[-._0\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}\N{MIDDLE DOT}]*")
_NUMBER = re.compile(r"(\d{1,9})(?:\.0+)?")
_BORDER = re.compile(r"(?=.*[-=]{3})(?=.*[+|=])[-+|=:\s]*")
_SIZE = re.compile(r"\d{1,9}(?:[\s,;xX\N{MULTIPLICATION SIGN}]+\d{1,9})*[\s,;]*")


class Row(NamedTuple):
    line: int
    entries: list[str]


def puzzle_text(problem: TourProblem) -> str:
    """The grid of a problem's clues, among them its given ends. A graph, or a vast frame, gets a list."""
    ends = {problem.start: 1, problem.end: problem.size}
    clues = {node: step for node, step in ends.items() if node is not None} | dict(problem.clues)
    if problem.board is not None and problem.board.region.volume <= MAX_POSITIONS:
        return clue_grid(problem.board, clues)
    listed = [
        f"{clues[node]}: {printable(problem.name(node))}" for node in sorted(clues, key=clues.__getitem__)
    ]
    return "\n".join([printable(problem.description), *listed])


def clue_grid(board: Board, clues: Mapping[Cell, int]) -> str:
    """The grid that `read_clues` reads back.

    >>> print(clue_grid(Board.rectangle(2, 3).without(["c1"]), {(0, 0): 1, (1, 1): 4}))
    1 . .
    . 4 #
    """
    rows = [
        [str(clues.get(cell, EMPTY if cell in board else HOLE)) for cell in row] for row in _layout(board)
    ]
    width = max(len(entry) for row in rows for entry in row)
    longest, is_centred = max(map(len, rows)), board.has_frame and len(set(map(len, rows))) > 1
    if is_centred:  # A hexagon's rows are half a cell apart.
        width |= 1
    lines = [
        " " * (is_centred * (longest - len(row)) * (width + 1) // 2) + " ".join(e.rjust(width) for e in row)
        for row in rows
    ]
    height = board.shape[-2] if len(board.shape) > 2 else len(lines)
    return "\n\n".join("\n".join(lines[top : top + height]) for top in range(0, len(lines), height))


def _layout(board: Board) -> list[list[Cell]]:
    """The frame's rows, holes included. A box's layers follow one another, and tiles go by their numbers."""
    region = board.region
    coordinates = region.coordinates_of(np.arange(region.volume))
    cells, outside = as_cells(coordinates), board.lattice.is_outside(coordinates, board.shape).tolist()
    width = board.shape[-1] if board.has_frame else TILES_IN_A_ROW
    return [
        [cells[place] for place in range(first, min(first + width, len(cells))) if not outside[place]]
        for first in range(0, len(cells), width)
    ]


def read_clues(path: FilePath, board: Board, hole: str = HOLE) -> tuple[Board, dict[Cell, int]]:
    """The board less the grid's holes, and the clues. A title or the grid's size may come first.

    `hole` lists the characters that mark one. "#" always does.
    """
    source, marks = Source.read(path), {HOLE, *hole} - {" "}
    # A mark of the user's must not make its row look like a title.
    source = replace(source, text=_with_usual_holes(source.text, marks - {HOLE}))
    entries = list(_entries(source, board))
    _refuse_two_blanks(source, [(entry, line) for cell, entry, line in entries if cell in board])
    holes = [cell for cell, entry, _ in entries if set(entry) == {HOLE} and cell in board]
    with source.blame():
        board = board.without(holes) if holes else board
    cell_of: dict[int, Cell] = {}
    for cell, entry, line in entries:
        if set(entry) == {HOLE} or _BLANK.fullmatch(entry):
            continue
        if not (digits := _NUMBER.fullmatch(entry)):
            raise source.error(f'{quote(entry)} is not a number, a blank (. - _ 0) or a hole ("#")', line)
        number = int(digits[1])
        if cell not in board:
            raise source.error(f"the clue {number} is on {board.name(cell)}, a hole in the board", line)
        if number > len(board):
            raise source.error(f"the clue {number} is past the last step, which is {len(board)}", line)
        if cell_of.setdefault(number, cell) != cell:
            both = f"{board.name(cell_of[number])} and {board.name(cell)}"
            raise source.error(f"the clue {number} is on both {both}", line)
    return board, {cell: number for number, cell in sorted(cell_of.items())}


def _with_usual_holes(text: str, marks: set[str]) -> str:
    for mark in marks:
        # A digit or a letter is a mark only by itself, unless its row has nothing between the entries.
        alone = re.compile(
            rf"(?<![^\W_])(?<!\d\.){re.escape(mark)}+(?![^\W_])"
            if mark.isalnum()
            else rf"(?!(?<=\d)\.0){re.escape(mark)}"
        )
        lines = (
            line
            if _BORDER.fullmatch(line)
            else alone.sub(HOLE, line)
            if re.search(r"\S[\s,;|]+\S", line)
            else line.replace(mark, HOLE)
            for line in text.split("\n")
        )
        text = "\n".join(lines)
    return text


def _refuse_two_blanks(source: Source, entries: list[tuple[str, int]]) -> None:
    """One of two marks may well be a hole, and a 0 beside another blank may be the first step."""
    lines = {entry[:1]: line for entry, line in reversed(entries) if _BLANK.fullmatch(entry)}
    if len(lines) > 1:
        first, second = sorted(lines, key=lines.__getitem__)[:2]
        names = " and ".join(quote(mark) if mark else "an empty entry" for mark in (first, second))
        steps = "; steps count from 1" * ("0" in lines)
        raise source.error(
            f"{names} would both be blanks; use one of them, or name the holes with --hole{steps}",
            lines[second],
        )


def _entries(source: Source, board: Board) -> Iterator[tuple[Cell, str, int]]:
    """Each position of the frame, with its entry and that entry's line."""
    rows = _rows(source, board)
    count = sum(len(row.entries) for row in rows)
    if not board.has_frame:
        if count != board.region.volume:
            raise source.error(
                f"{count:,} entries, but the {board.description} needs {board.region.volume:,}"
            )
        listed = [(entry, line) for line, entries in rows for entry in entries]
        yield from (((tile,), entry, line) for tile, (entry, line) in enumerate(listed))
        return
    height = board.region.volume // board.shape[-1]
    if len(rows) > height and _is_size_line(rows[0], board):
        rows = rows[1:]
    rows = _without_margins(rows, height)
    if len(rows) != height:
        raise source.error(
            f"the grid has {plural(len(rows), 'row')}, but the {board.description} has {height}"
        )
    for cells, (line, entries) in zip(_layout(board), rows, strict=True):
        if len(entries) == 1 and len(entries[0]) == len(cells):  # A character each, with nothing between.
            entries = list(entries[0])
        if len(entries) < len(cells) or any(entries[len(cells) :]):
            found = f"{len(entries)} {'entry' if len(entries) == 1 else 'entries'}"
            raise source.error(
                f"{found}, but this row of the {board.description} has {len(cells)}; "
                'put spaces or commas between them, and "." for each blank',
                line,
            )
        yield from ((cell, entry, line) for cell, entry in zip(cells, entries, strict=False))


def _rows(source: Source, board: Board) -> list[Row]:
    """Without titles and borders, and without the ranks and files that a printed tour has."""
    rows = [
        Row(line, _split(text))
        for line, text in enumerate(source.text.split("\n"), 1)
        if text.strip(" ") and not _is_title(text, board) and not _BORDER.fullmatch(text)
    ]
    if not board.has_square_names:
        return rows
    ranks, files = axis_labels(board)
    unlettered = [row for row in rows if [entry.lower() for entry in row.entries if entry] != files]
    if len(unlettered) < len(rows) and [row.entries[0] for row in unlettered] == ranks:
        return [Row(line, entries[1:]) for line, entries in unlettered]
    return unlettered


def _is_title(text: str, board: Board) -> bool:
    """It has words, and is not just a row with a slip in it."""
    entries = list(filter(None, _split(text)))
    sound = sum(
        bool(_BLANK.fullmatch(entry) or _NUMBER.fullmatch(entry)) or entry == HOLE for entry in entries
    )
    return has_words(text) and not (len(entries) == board.shape[-1] and 2 * sound >= len(entries) > 2)


def _split(text: str) -> list[str]:
    """Between commas, semicolons, tabs or bars, an empty entry is a blank."""
    text = re.sub(r"^\s*[\[|]+|(?:\]+,?|\|)\s*$", "", text).replace('"', "")
    for separator in ",;|\t":
        entries = [entry.strip() for entry in text.split(separator)]
        if len(entries) > 1 and not any(" " in entry for entry in entries):
            return entries
    return re.findall(r"[^\s,;|]+", text) or [""]


def _without_margins(rows: list[Row], height: int) -> list[Row]:
    """A spreadsheet writes the empty rows around a grid too. They go if it is clear which they are."""
    filled = [number for number, row in enumerate(rows) if any(row.entries)]
    if len(rows) <= height or len(filled) == height:
        return rows if len(rows) <= height else [rows[number] for number in filled]
    tops = [top for top in range(len(rows) - height + 1) if all(top <= n < top + height for n in filled)]
    return rows[tops[0] : tops[0] + height] if len(tops) == 1 else rows


def _is_size_line(row: Row, board: Board) -> bool:
    text = " ".join(row.entries)
    sides = tuple(map(int, re.findall(r"\d+", text))) if _SIZE.fullmatch(text) else ()
    return board.shape in (sides, sides * 2)
