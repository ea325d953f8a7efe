"""What a user draws on a board or a graph: text, colours, regions, paths and marks."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from itertools import cycle
from typing import Any

import numpy as np

from cpknight.boards import KING, KNIGHT, QUEEN, Piece
from cpknight.core.errors import InputError, quote
from cpknight.core.validation import collection
from cpknight.drawing import svg
from cpknight.drawing.figure import Figure
from cpknight.drawing.graph_layout import GraphLayout
from cpknight.drawing.layout import Layout
from cpknight.graphs.adjacency import Ints

SHAPES = ("circle", "disc", "cross")
_BY_NUMBERS = re.compile(
    r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})|(rgb|hsl)a?\( *[\d.]+(%|deg)?([ ,/]+[\d.]+%?){2,3} *\)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Markings:
    """The keywords of `draw`. None is not given, which differs from empty: see `is_plain`."""

    labels: Mapping[Any, object] | None = None
    fills: Mapping[Any, str] | None = None
    regions: Mapping[Any, object] | None = None
    paths: Iterable[Any] | None = None
    marks: Mapping[Any, object] | None = None

    def __post_init__(self) -> None:
        for name, what in (
            ("labels", "text"),
            ("fills", "colours"),
            ("regions", "regions"),
            ("marks", "marks"),
        ):
            if not isinstance(given := getattr(self, name), Mapping | None):
                raise InputError(
                    f"{name} must map squares or nodes to {what}, and {quote(given)} is not a mapping"
                )

    def __bool__(self) -> bool:
        return any(getattr(self, field.name) is not None for field in fields(self))

    @property
    def is_plain(self) -> bool:
        """Whether the paper is that of a pencil puzzle: white, ruled, and without coordinates."""
        return self.fills is not None or self.regions is not None

    @property
    def is_a_drawing(self) -> bool:
        """Whether it does more than label, so that the board's own name would be the wrong caption."""
        return bool(replace(self, labels=None))

    def with_solution(self, solution: Any) -> Markings:
        """With a tour as a path, or a placement as queens."""
        if hasattr(solution, "cells"):
            return replace(self, marks={**dict.fromkeys(solution.cells, QUEEN), **(self.marks or {})})
        return replace(self, paths=[solution, *self._paths()])

    def figure_on(self, layout: Layout) -> Figure:
        """With all that goes beneath a solution. It may move the layout's points."""
        if self._writes_on_nodes(layout):
            if isinstance(layout, GraphLayout):
                layout.as_a_pencil_grid()
        elif self.labels:
            layout.rename(self.labels)
        figure = Figure(layout)
        if self.is_plain:
            fills = self.fills or {}
            paper = layout.on_paper(
                dict(zip(layout.indices(list(fills)).tolist(), map(_colour, fills.values()), strict=True))
            )
            outlines = layout.outlines(list(_groups(layout, self.regions, "region").values()))
            figure.paper = outlines + paper if layout.is_map else paper + outlines
        return figure

    def finish(self, figure: Figure) -> None:
        for path, colour in zip(self._paths(), cycle(svg.GROUPS)):
            nodes = figure.layout.indices(collection(getattr(path, "nodes", path), "each of the paths"))
            heads = np.roll(nodes, -1)[: len(nodes) if getattr(path, "closed", False) else -1]
            # The piece only tells how a move goes round a glued edge.
            figure.lines(
                nodes[: len(heads)], heads, colour, KING | KNIGHT, bold=1 + self.is_plain, mutual=True
            )
            if len(nodes) == 1:
                figure.dots(nodes, colour, size=0.2)
        for mark, nodes in _groups(figure.layout, self.marks, "mark").items():
            _put(figure, nodes, mark)
        if self.labels and self._writes_on_nodes(figure.layout):
            share = 0.42 if not self.is_plain else 0.7 if figure.layout.is_map else 0.5
            figure.labels(figure.layout.indices(list(self.labels)), list(self.labels.values()), share)

    def _paths(self) -> list[Any]:
        return [] if self.paths is None else collection(self.paths, "paths")

    def _writes_on_nodes(self, layout: Layout) -> bool:
        """On a graph, labels are names, but for a grid of (row, col) pairs on plain paper."""
        return not isinstance(layout, GraphLayout) or (self.is_plain and layout.is_lattice)


def _groups(layout: Layout, values: Mapping[Any, object] | None, what: str) -> dict[Any, Ints]:
    groups = defaultdict(list)
    for node, value in (values or {}).items():
        try:
            groups[value].append(node)
        except TypeError:
            raise InputError(f"{quote(value)} cannot be the {what} of {quote(node)}") from None
    return {value: layout.indices(nodes) for value, nodes in groups.items()}


def _colour(given: object) -> str:
    """Anything else would be drawn black, or could make the picture ask for a file."""
    import webcolors

    if isinstance(given, str) and (_BY_NUMBERS.fullmatch(given) or given.lower() in webcolors.names()):
        return given
    raise InputError(f'{quote(given)} is not a colour; write one as "gold" or as "#ffd700"')


def _put(figure: Figure, nodes: Ints, mark: Any) -> None:
    is_coloured = isinstance(mark, tuple) and len(mark) == 2
    shape, colour = (mark[0], _colour(mark[1])) if is_coloured else (mark, svg.INK)
    if isinstance(shape, Piece):
        figure.pieces(nodes, colour, shape, svg.INK if is_coloured else None)
    elif shape == "cross":
        figure.crosses(nodes, colour)
    elif shape in SHAPES:
        figure.dots(nodes, colour, size=0.72)
        if shape == "circle":
            figure.dots(nodes, svg.PAPER, size=0.64)
    else:
        raise InputError(
            f"{quote(mark)} is not a mark; choose from {', '.join(map(quote, SHAPES))}, "
            "or give a piece such as QUEEN"
        )
