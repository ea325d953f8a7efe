"""The cases by which a few queens are shown to have no place."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cpknight.core.outcomes import GaveUp
from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.cases import Case, Ways
from cpknight.drawing.explanations import listed
from cpknight.drawing.figure import Figure
from cpknight.drawing.grid import axis_labels
from cpknight.drawing.wording import names
from cpknight.queens.base import QueensProblem


def first_case(problem: QueensProblem, attacks: list[list[int]]) -> Case:
    if problem.number == "max":
        raise GaveUp
    placed = problem.indices(problem.placed).tolist()
    free = set(range(problem.size)) - set(problem.indices(problem.blocked).tolist())
    free -= {cell for queen in placed for cell in (queen, *attacks[queen])}
    return _Queens(problem, attacks, _full_lines(problem, attacks), tuple(placed), frozenset(free))


def _full_lines(problem: QueensProblem, attacks: list[list[int]]) -> dict[str, set[int]]:
    """The ranks, or files, if each can hold just one piece and there are no more of them than pieces."""
    board = problem.board_or_none
    full: dict[str, set[int]] = {}
    if board is not None and board.has_square_names:
        places = np.divmod(board.region.places_at(), board.shape[1])
        for word, labels, place in zip(("Rank", "File"), axis_labels(board), places, strict=True):
            lines = {
                f"{word} {labels[at]}": set(np.flatnonzero(place == at).tolist()) for at in np.unique(place)
            }
            if len(lines) == problem.number and all(
                line <= {cell, *attacks[cell]} for line in lines.values() for cell in line
            ):
                full |= lines
    return full


@dataclass(frozen=True)
class _Queens(Case):
    problem: QueensProblem
    attacks: list[list[int]]
    lines: dict[str, set[int]]
    queens: tuple[int, ...]
    free: frozenset[int]

    @cached_property
    def _tightest(self) -> str | None:
        """The line without a piece that has the fewest free cells."""
        empty = (name for name, line in self.lines.items() if line.isdisjoint(self.queens))
        return min(empty, key=lambda name: len(self.lines[name] & self.free), default=None)

    def ways_on(self) -> Ways:
        piece, word = self.problem.piece, self.problem.node_word
        if (missing := int(self.problem.number) - len(self.queens)) <= 0:
            raise GaveUp
        if (name := self._tightest) is not None:
            cells, need = sorted(self.lines[name] & self.free), f"{name} needs a {piece}"
            if not cells:
                return Ways(f"{need}, but has no free {word}.", [])
            only = f"{need}, and only {self._named(cells)} {'is' if len(cells) == 1 else 'are'} free"
            return Ways(f"{only}{', so it goes there' * (len(cells) == 1)}.", list(map(self._with, cells)))
        room = f"{plural(len(self.free), f'free {word}')} for {plural(missing, f'more {piece}')}"
        if len(self.free) < missing:
            return Ways(f"That leaves {room}.", [])
        cell = max(sorted(self.free), key=lambda cell: len(self.free.intersection(self.attacks[cell])))
        without = f"no {piece} on {self._named([cell])}", replace(self, free=self.free - {cell})
        return Ways(
            f"That leaves {room}. Either {self._named([cell])} has one, or not.", [self._with(cell), without]
        )

    def _with(self, cell: int) -> tuple[str, Case]:
        case = replace(self, queens=(*self.queens, cell), free=self.free - {cell, *self.attacks[cell]})
        return f"a {self.problem.piece} on {self._named([cell])}", case

    def _named(self, cells: list[int]) -> str:
        problem = self.problem
        return listed(cells, lambda cell: names(problem.board_or_none, problem.labels(np.array([cell])))[0])

    def mark(self, figure: Figure, *, has_failed: bool) -> None:
        problem = self.problem
        gone = np.setdiff1d(np.arange(problem.size), [*self.queens, *self.free])
        figure.dots(gone, svg.RED, size=0.22)
        figure.explain(svg.RED, f"a small dot: that {problem.node_word} is not free")
        if has_failed and self._tightest is not None:
            figure.crosses(np.array(sorted(self.lines[self._tightest])), svg.RED)
        figure.pieces(np.array(self.queens[len(problem.placed) :], dtype=np.int64), svg.INK, problem.piece)
