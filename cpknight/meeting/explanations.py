"""Why there is no meeting, step by step. The certificate has been checked."""

from __future__ import annotations

import numpy as np

from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.explanations import Explanation, Sentences
from cpknight.drawing.figure import Figure
from cpknight.drawing.wording import printable
from cpknight.meeting.base import MeetingProblem
from cpknight.refutation.certificates import Certificate

# Further pieces are drawn, but share the last step.
MOST_TOLD = 4


def _apart(figure: Figure, problem: MeetingProblem, certificate: Certificate) -> Sentences:
    numbers, word = sorted(set(certificate["pieces"])), problem.node_word
    starts = problem.networks[0].indices(problem.starts)
    # Smaller dots on larger ones show every piece that reaches a square.
    for rank, (number, size) in enumerate(zip(numbers, np.linspace(0.45, 0.25, len(numbers)), strict=True)):
        start, colour = printable(problem.name(problem.starts[number])), svg.SERIES[number % len(svg.SERIES)]
        reached = np.flatnonzero(problem.networks[number].adjacency.reachable(starts[number]))
        figure.dots(np.setdiff1d(reached, starts), colour, size=size)
        if rank < MOST_TOLD:
            figure.explain(colour, f"within reach of {start}")
            mover = "walker" if problem.board is None else problem.pieces[number]
            yield f"In any number of moves, the {mover} on {start} can reach {plural(len(reached), word)}."
    whom = "both" if len(numbers) == 2 else "all of them"
    if (others := len(numbers) - MOST_TOLD) > 0:
        whom = f"these and the {others:,} more that the certificate lists"
    yield f"No {word} is within reach of {whom}."


EXPLANATIONS: dict[str, Explanation] = {"apart": _apart}
