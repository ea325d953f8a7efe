"""The marks that show why there is no meeting."""

from __future__ import annotations

import numpy as np

from cpknight.core.certificates import Certificate
from cpknight.drawing import svg
from cpknight.drawing.figure import Figure
from cpknight.drawing.wording import names
from cpknight.meeting.problem import Meeting


def _apart(figure: Figure, problem: Meeting, certificate: Certificate) -> None:
    numbers = sorted(set(certificate["pieces"]))
    # Smaller dots on larger ones show every piece that reaches a square.
    for number, size in zip(numbers, np.linspace(0.45, 0.25, len(numbers)), strict=True):
        network, start = problem.networks[number], problem.starts[number]
        colour = svg.SERIES[number % len(svg.SERIES)]
        reached = np.flatnonzero(network.adjacency.reachable(network.index(start)))
        figure.dots(np.setdiff1d(reached, network.indices(problem.starts)), colour, size=size)
        figure.explain(colour, f"within reach of {names(problem.board, [start])[0]}")


MARKS = {"apart": _apart}
