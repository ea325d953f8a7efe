"""Puzzles as pages to print: the rules, several puzzles to a page, and the answers at the end."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template
from typing import Any, NamedTuple

from cpknight.core.problem import description_of
from cpknight.core.result import Result
from cpknight.drawing.figure import Figure
from cpknight.drawing.pictures import checked_view, own_picture
from cpknight.drawing.view import view_of
from cpknight.drawing.wording import printable

# For a picture of up to so many pixels, how many share a page. Its squares then have room for a pencil.
_PER_PAGE = {420: 6, 760: 4, 1050: 2}
_SIZE = re.compile(r'viewBox="[-\d.]+ [-\d.]+ ([\d.]+) ([\d.]+)"')


class _Puzzle(NamedTuple):
    number: int
    rules: str
    picture: str
    answer: str
    is_unique: bool

    @property
    def per_page(self) -> int:
        side = max(map(float, found.groups())) if (found := _SIZE.search(self.picture)) else 0
        return next((number for most, number in _PER_PAGE.items() if side <= most), 1)


def sheets_page(answers: Sequence[tuple[Result, bool]]) -> str:
    """Each result has a problem and its solution, and comes with whether that is the only one."""
    puzzles = [_puzzle(number, *answer) for number, answer in enumerate(answers, 1)]
    solved = "".join(
        _figure(f"{each.number}{'' if each.is_unique else ' (one of several answers)'}", each.answer)
        for each in puzzles
    )
    ending = f'<section class="answers"><h2>Answers</h2><div>{solved}</div></section>'
    return _document("Puzzles", "".join(_pages(puzzles)) + ending)


def answer_page(result: Result, picture: str) -> str:
    """For a result whose problem draws itself, and so has no steps to replay."""
    view = view_of(result.problem, result.solution)
    words = "".join(f"<p>{escape(line)}</p>" for line in view.findings(result, is_rounded=True))
    title = view.conclusion(result)
    body = f"<h2>{escape(title)}</h2>{words}<div>{_figure('', picture)}</div>"
    return _document(title, f'<section data-per-page="1">{body}</section>')


def _puzzle(number: int, result: Result, is_unique: bool) -> _Puzzle:
    if (picture := own_picture(result.problem)) is not None:
        return _Puzzle(number, _own_rules(result.problem), picture, str(own_picture(result)), is_unique)
    view: Any = checked_view(result)
    unsolved, solved = Figure(view.layout()), Figure(view.layout())
    view.mark_problem(unsolved)
    view.mark_givens(solved)
    view.mark_solution(solved, result.solution)
    solved.legend.clear()
    is_built_in = view.problem is result.problem and not view.problem.has_own_model
    rules = view.instructions if is_built_in else f"{view.instructions} {_own_rules(result.problem)}"
    pictures = (figure.render(view.title, is_captioned=False) for figure in (unsolved, solved))
    return _Puzzle(number, rules, next(pictures), next(pictures), is_unique)


def _own_rules(problem: Any) -> str:
    """Any description, and the first paragraph of its class's docstring, unless a dataclass made that up."""
    words = inspect.cleandoc(type(problem).__doc__ or "").split("\n\n")[0]
    if not words or words.startswith(f"{type(problem).__name__}("):
        return description_of(problem)
    described = isinstance(getattr(problem, "description", None), str)
    return f"{description_of(problem).rstrip('.')}. " * described + " ".join(words.split())


def _pages(puzzles: list[_Puzzle]) -> Iterator[str]:
    for (rules, per_page), group in groupby(puzzles, lambda each: (each.rules, each.per_page)):
        figures = [_figure(str(each.number), each.picture) for each in group]
        for first in range(0, len(figures), per_page):
            yield (
                f'<section data-per-page="{per_page}"><p class="rules">{escape(printable(rules))}</p>'
                f"<div>{''.join(figures[first : first + per_page])}</div></section>\n"
            )


def _figure(caption: str, picture: str) -> str:
    return f"<figure><figcaption>{caption}</figcaption>{picture}</figure>\n"


def _document(title: str, body: str) -> str:
    template = files("cpknight.drawing").joinpath("sheets.html").read_text(encoding="utf-8")
    return Template(template).substitute(title=escape(title), body=body)
