"""SVG pictures of boards, problems and results."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any

from cpknight.boards import Board
from cpknight.boards.places import place_description
from cpknight.core.errors import InputError, quote
from cpknight.core.problem import Problem, has_own_picture
from cpknight.core.result import Result, Status
from cpknight.drawing import svg
from cpknight.drawing.layouts import layout_of
from cpknight.drawing.markings import Markings
from cpknight.drawing.picture_view import PictureView
from cpknight.drawing.view import view_of

if TYPE_CHECKING:
    import networkx as nx

MAX_SQUARES, MAX_NODES = 250_000, 20_000
# A notebook draws unasked and keeps every picture, so it stops sooner.
MAX_NOTEBOOK_SQUARES, MAX_NOTEBOOK_NODES = 40_000, 500


def draw(
    item: Any,
    labels: Mapping[Any, object] | None = None,
    *,
    fills: Mapping[Any, str] | None = None,
    regions: Mapping[Any, object] | None = None,
    paths: Iterable[Any] | None = None,
    marks: Mapping[Any, object] | None = None,
    on: Board | nx.Graph | None = None,
) -> str:
    """An SVG picture of a board, a graph, a problem or a result; or of a tour or a placement `on` its board.

    Squares or nodes are mapped by `labels` to text, by `fills` to colours, by `regions` to the regions that
    are outlined, and by `marks` to "circle", "disc", "cross" or a piece. `paths` are tours or lists of nodes.
    With `fills` or `regions`, even empty ones, a board is white and ruled. In a notebook it shows itself.

    >>> ">start<" in draw(Board.rectangle(5), labels={"a1": "start"})
    True
    """
    markings = Markings(labels, fills, regions, paths, marks)
    if _is_solution(item):
        if not _is_place(on):
            raise InputError(f"a {type(item).__name__} is drawn on= its board or graph, not on {quote(on)}")
        item, markings = on, markings.with_solution(item)
    elif on is not None:
        raise InputError(f"on= is for a Tour or a Placement, not for {quote(item)}")
    if not markings and (picture := own_picture(item)):
        return picture
    return _draw(item, checked_view(item), markings)


def own_picture(item: Any) -> svg.Svg | None:
    """What a user's problem draws for itself, or for a result's solution."""
    problem, solution = (item.problem, item.solution) if isinstance(item, Result) else (item, None)
    if problem is None or not has_own_picture(problem):
        return None
    picture = problem.picture(solution)
    if not isinstance(picture, str) or "<svg" not in picture:
        raise InputError(f"{type(problem).__name__}.picture() must return draw(...), not {quote(picture)}")
    return svg.Svg(picture)


def _draw(item: Any, view: PictureView[Any] | None, markings: Markings) -> str:
    layout = (
        layout_of(item) if view is None else view.layout(item.solution if isinstance(item, Result) else None)
    )
    figure, notes = markings.figure_on(layout), []
    if view is None:
        title = place_description(item).removeprefix("the ")
    elif isinstance(item, Result):
        view.mark_givens(figure)
        view.mark_result(figure, item)
        title, notes = view.conclusion(item), view.findings(item, is_rounded=True)
        if item.status is Status.INFEASIBLE:
            # The steps of a certificate say what its reason says.
            notes = [view.headline(item), *([] if figure.steps and item.certificate else notes)]
    else:
        view.mark_problem(figure)
        title, notes = view.title, [view.instructions] * view.has_clues
    markings.finish(figure)
    return figure.render(title, notes, is_captioned=view is not None or not markings.is_a_drawing)


def notebook_svg(item: Board | Problem | Result) -> str | None:
    """The picture that a notebook shows, or None if there is nothing to draw or too much.

    >>> notebook_svg(Board.rectangle(1000)) is None
    True
    """
    if picture := own_picture(item):
        return str(picture)
    with suppress(InputError):
        return str(_draw(item, checked_view(item, in_notebook=True), Markings()))
    return None


def check_drawable(item: Board | Problem | Result) -> None:
    """Raise `InputError` if this is too large to draw. That takes no time, so it can come before solving.

    >>> check_drawable(Board.rectangle(501))
    Traceback (most recent call last):
    cpknight.core.errors.InputError: the 501x501 board has 251,001 squares, and a picture can show 250,000
    """
    checked_view(item)


def picture_view(item: Any) -> PictureView[Any]:
    """The view of a problem, or of a result's problem, if it has a picture."""
    if not isinstance(item, Problem | Result):
        raise InputError(f"{quote(item)} cannot be drawn; give a board, a graph, a problem or a result")
    problem = item.problem if isinstance(item, Result) else item
    if problem is None:
        raise InputError(f"{quote(item)} has no problem, so there is no board or graph to draw")
    view = view_of(problem, item.solution if isinstance(item, Result) else None)
    if not isinstance(view, PictureView) and has_own_picture(problem):
        raise InputError(f"{view.title} draws itself, so give any keywords to draw() inside its picture()")
    if not isinstance(view, PictureView):
        raise InputError(
            f"{view.title} has no board or graph to draw; "
            "give it a picture(), print it, or save it as .txt or .json"
        )
    return view


def _is_solution(item: Any) -> bool:
    """Whether it is a tour or a placement, whose classes are built on this package."""
    return (
        is_dataclass(item)
        and not isinstance(item, Problem)
        and {"cells", "closed"} & vars(item).keys() != set()
    )


def _is_place(item: Any) -> bool:
    """Whether it is a board or a networkx graph, without the cost of importing networkx."""
    return isinstance(item, Board) or hasattr(item, "is_directed")


def checked_view(item: Any, *, in_notebook: bool = False) -> PictureView[Any] | None:
    """The view of something that is small enough to draw. A bare board or graph needs none."""
    squares, nodes = (MAX_NOTEBOOK_SQUARES, MAX_NOTEBOOK_NODES) if in_notebook else (MAX_SQUARES, MAX_NODES)
    view = None if _is_place(item) else picture_view(item)
    place = item if view is None else view.place
    if isinstance(place, Board):
        if (size := place.region.volume) > squares:
            raise InputError(
                f"the {place.description} has {size:,} squares, and a picture can show {squares:,}"
            )
    elif len(place) > nodes:
        raise InputError(f"the graph has {len(place):,} nodes, and a picture can show {nodes:,}")
    elif not len(place):
        raise InputError("the graph has no nodes, so there is nothing to draw")
    return view
