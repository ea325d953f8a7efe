"""Why clues or a symmetry rule out a tour, step by step. The certificate has been checked."""

from __future__ import annotations

import numpy as np

from cpknight.core.certificates import Certificate
from cpknight.core.words import in_words, plural
from cpknight.drawing import svg
from cpknight.drawing.arguments import Steps
from cpknight.drawing.figure import Figure
from cpknight.tours.base import TourProblem
from cpknight.tours.pictures.marks import mark_colours, named, nodes_of


def clues(figure: Figure, problem: TourProblem, certificate: Certificate) -> Steps:
    given = sorted(zip(certificate["steps"], nodes_of(problem, certificate).tolist(), strict=True))
    (earlier, u), (later, v), word = given[0], given[-1], problem.node_word
    here, there = named(problem, [u]), named(problem, [v])
    colours = None if problem.directed else problem.network.adjacency.colours
    figure.rings(np.array([u, v]), svg.INK)
    figure.explain(svg.INK, "the steps that cannot be kept")
    duties = in_words([f"step {step:,} on {named(problem, [node])}" for step, node in given])
    yield f"The tour must have {duties}."
    if len(given) == 1 and colours is not None:
        scarce = colours if 2 * colours.sum() < problem.size else ~colours
        rare, common = mark_colours(figure, problem, scarce)
        yield f"Every move changes colour, and most {word}s are {common}, so those take the odd steps."
        parity, colour = "odd" if earlier % 2 else "even", rare if scarce[u] else common
        yield f"But {earlier:,} is {parity}, and {here} is {colour}."
    elif u == v or earlier == later:
        yield f"But it is on one {word} at each step, and visits each {word} once."
    elif colours is not None and (colours[u] != colours[v]) != (later - earlier) % 2:
        own, other = mark_colours(figure, problem, colours == colours[u])
        due, found = (other, own) if (later - earlier) % 2 else (own, other)
        moves = plural(later - earlier, "move")
        yield f"Every move changes colour. So {moves} after {here}, which is {own}, the tour is on {due}."
        yield f"But {there} is {found}."
    else:
        legs = [(u, v, later - earlier), (v, u, problem.size - later + earlier)]
        yield from _too_far(figure, problem, legs[: 1 + problem.closed])


def _too_far(figure: Figure, problem: TourProblem, legs: list[tuple[int, int, int]]) -> Steps:
    for origin, target, moves in legs:
        tree = problem.network.adjacency.search(origin)
        near = tree.reached() & (tree.depths() <= moves)
        if not near[target]:
            here, there, allowed = named(problem, [origin]), named(problem, [target]), plural(moves, "move")
            figure.dots(np.flatnonzero(near), svg.BLUE, size=0.3)
            figure.explain(svg.BLUE, f"within {allowed} of {here}")
            yield f"That leaves {allowed} in which to get from {here} to {there}."
            yield f"But no route to {there} is that short."
            return


def symmetry(figure: Figure, problem: TourProblem, certificate: Certificate) -> Steps:
    turned, nodes, word = problem.turned, np.arange(problem.size), problem.node_word
    turns, fixed = 2 if (turned[turned] == nodes).all() else 4, np.flatnonzero(turned == nodes)
    yield f"A {problem.symmetry} that keeps the tour must either shift it along itself, or reverse it."
    yield from _no_shift(figure, problem, turns)
    if turns == 4:
        yield "Nor can it reverse the tour: two reversals put everything back, and two quarter-turns do not."
    elif problem.directed:
        yield "Nor can it reverse the tour, whose moves go one way."
    else:
        pivots = len(fixed) + int(problem.network.adjacency.has_arcs(nodes, turned).sum()) // 2
        yield (
            f"A reversal turns about {'two pivots' if problem.closed else 'a pivot'}: "
            f"a {word} at the centre, or a move across it. There is {'only one' if pivots else 'none'}."
        )


def _no_shift(figure: Figure, problem: TourProblem, turns: int) -> Steps:
    turned, (shift, left_over) = problem.turned, divmod(problem.size, turns)
    fixed, colours = np.flatnonzero(turned == np.arange(problem.size)), problem.network.adjacency.colours
    if not problem.closed:
        yield "A tour with two ends cannot be shifted."
    elif len(fixed):
        figure.rings(fixed, svg.INK)
        yield f"It cannot shift the tour, as it leaves {named(problem, fixed)} in place."
    elif left_over or colours is None:
        yield f"It cannot shift the tour, as {problem.size:,} steps do not split into {turns} equal parts."
    else:
        node = int(((colours[turned] != colours) != shift % 2).argmax())
        own, other = mark_colours(figure, problem, colours == colours[node])
        figure.rings(np.array([node, turned[node]]), svg.INK)
        effect, found = ("changes", own) if shift % 2 else ("keeps", other)
        yield f"A shift would be by {plural(shift, 'step')}, which {effect} colours, as they alternate."
        here, there = named(problem, [node]), named(problem, [turned[node]])
        yield f"But the turn takes {here}, which is {own}, to {there}, which is {found}."
