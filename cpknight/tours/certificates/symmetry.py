"""A certificate that no tour stays the same under a turn."""

from __future__ import annotations

from typing import Any, NamedTuple, Self

import numpy as np

from cpknight.core.errors import InvalidSolution
from cpknight.core.words import plural
from cpknight.drawing import svg
from cpknight.drawing.explanations import Sentences
from cpknight.drawing.figure import Figure
from cpknight.graphs.adjacency import Ints
from cpknight.refutation.certificates import Certificate
from cpknight.tours.base import TourProblem
from cpknight.tours.certificates.obstacle import Obstacle
from cpknight.tours.circuit import Circuit
from cpknight.tours.pictures.marks import mark_colours, named


class _Turn(NamedTuple):
    """What a turn does to the nodes."""

    word: str
    image: Ints
    order: int  # How many of it put every node back.
    fixed: Ints
    pivots: int  # For a reversal: the nodes that stay, and the moves between a node and its image.

    @classmethod
    def of(cls, circuit: Circuit) -> _Turn:
        if (rule := circuit.invariant) is None:
            raise InvalidSolution("the problem asks for no symmetry")
        image, nodes = rule.image, np.arange(circuit.size)
        order, fixed = 2 if np.array_equal(image[image], nodes) else 4, np.flatnonzero(image == nodes)
        pivots = 0 if order == 4 else len(fixed) + np.count_nonzero(circuit.graph.has_arcs(nodes, image)) // 2
        return cls(rule.turn, image, order, fixed, int(pivots))


class Symmetry(Obstacle):
    """A turn that keeps a tour either shifts it along itself, or reverses it. This one can do neither."""

    kind = "symmetry"

    def __init__(self) -> None:
        super().__init__(np.empty(0, dtype=np.int64))

    @classmethod
    def read(cls, problem: TourProblem, certificate: Certificate) -> Self:
        return cls()

    def evidence(self, problem: TourProblem) -> dict[str, Any]:
        return {}

    def check(self, circuit: Circuit) -> None:
        if not _can_shift(circuit):
            turn = _Turn.of(circuit)
            can_reverse = not circuit.directed and turn.pivots >= (2 if circuit.closed else 1)
            if len(turn.fixed) < circuit.size and not can_reverse:
                return
        raise InvalidSolution("no argument by colour or by the centre rules out a symmetric tour")

    def reason(self, circuit: Circuit, problem: TourProblem) -> str:
        turn = _Turn.of(circuit)
        subject = f"a {turn.word} that keeps a tour must"
        if turn.order == 4 and not circuit.closed:
            return f"{subject} keep its two ends or swap them, but it takes four to come back"
        if turn.order == 4:
            return f"{subject} shift it by a quarter of its steps, which the colours or the centre forbid"
        shift = "shift it half way round, which the colours or the centre forbid, or else " * circuit.closed
        moves = "two moves" if circuit.closed else "a move"
        return f"{subject} {shift}reverse it about {moves} across the centre, and there are too few"

    def steps(self, figure: Figure, problem: TourProblem) -> Sentences:
        turn = _Turn.of(problem.as_circuit)
        yield f"A {turn.word} that keeps the tour must either shift it along itself, or reverse it."
        yield from _no_shift(figure, problem, turn)
        if turn.order == 4:
            yield (
                "Nor can it reverse the tour: two reversals put everything back, "
                "and two quarter-turns do not."
            )
        elif problem.directed:
            yield "Nor can it reverse the tour, whose moves go one way."
        else:
            yield (
                f"A reversal turns about {'two pivots' if problem.closed else 'a pivot'}: "
                f"a {problem.node_word} "
                f"at the centre, or a move across it. There is {'only one' if turn.pivots else 'none'}."
            )


def _can_shift(circuit: Circuit) -> bool:
    """Whether the turn could shift a closed tour along itself, by an equal share of its length."""
    if (rule := circuit.invariant) is None or not circuit.closed:
        return False
    image, nodes = rule.image, np.arange(circuit.size)
    order = 2 if np.array_equal(image[image], nodes) else 4
    return not ((image == nodes).any() or circuit.size % order or len(_off_colour(circuit, image, order)))


def _off_colour(circuit: Circuit, image: Ints, order: int) -> Ints:
    """A shift by an odd number of steps changes every node's colour, and one by an even number none."""
    if (colours := circuit.colours) is None:
        return np.empty(0, dtype=np.int64)
    return np.flatnonzero((colours[image] != colours) != circuit.size // order % 2)


def _no_shift(figure: Figure, problem: TourProblem, turn: _Turn) -> Sentences:
    turned, fixed, turns, colours = turn.image, turn.fixed, turn.order, problem.as_circuit.colours
    shift, left_over = divmod(problem.size, turns)
    if not problem.closed:
        yield "A tour with two ends cannot be shifted."
    elif len(fixed):
        figure.rings(fixed, svg.INK)
        yield f"It cannot shift the tour, as it leaves {named(problem, fixed)} in place."
    elif left_over or colours is None:
        yield f"It cannot shift the tour, as {problem.size:,} steps do not split into {turns} equal parts."
    else:
        node = int(_off_colour(problem.as_circuit, turned, turns)[0])
        own, other = mark_colours(figure, problem, colours == colours[node])
        figure.rings(np.array([node, turned[node]]), svg.INK)
        effect, found = ("changes", own) if shift % 2 else ("keeps", other)
        yield f"A shift would be by {plural(shift, 'step')}, which {effect} colours, as they alternate."
        here, there = named(problem, [node]), named(problem, [turned[node]])
        yield f"But the turn takes {here}, which is {own}, to {there}, which is {found}."
