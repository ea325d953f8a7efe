"""Do these clues, or this symmetry, rule out a tour? docs/certificates.md gives each argument."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from cpknight.core.certificates import Certificate, entry, from_plain
from cpknight.core.errors import InvalidSolution
from cpknight.core.words import plural

if TYPE_CHECKING:
    from cpknight.graphs.adjacency import Bools
    from cpknight.tours.base import TourProblem

Clue = tuple[int, int]  # A node's number, and its step from 1.


def check_clues(problem: TourProblem, certificate: Certificate) -> None:
    nodes = problem.network.indices([from_plain(node) for node in entry(certificate, "nodes")]).tolist()
    steps, pinned = entry(certificate, "steps"), pinned_steps(problem)
    clues = list(zip(nodes, steps, strict=False))
    if len(nodes) != len(steps) or len(clues) not in (1, 2) or any(clue not in pinned for clue in clues):
        raise InvalidSolution("the certificate must list one or two of the problem's clues, or its ends")
    if clue_clash(problem, sorted(clues, key=lambda clue: clue[1])) is None:
        raise InvalidSolution("neither colour nor distance rules these clues out")


def check_symmetry(problem: TourProblem, certificate: Certificate) -> None:
    if not problem.symmetry or symmetry_clash(problem) is None:
        raise InvalidSolution("no argument by colour or by the centre rules out a symmetric tour")


def pinned_steps(problem: TourProblem) -> list[Clue]:
    """The clues, with those that the ends stand for."""
    ends = [(problem.start, 1), (problem.end, problem.size)] if problem.visits_all else []
    pinned = [(node, step) for node, step in [*ends, *problem.clues.items()] if node is not None]
    numbers = problem.network.indices([node for node, _ in pinned]).tolist()
    return list(dict.fromkeys(zip(numbers, [step for _, step in pinned], strict=True)))


def clue_clash(problem: TourProblem, clues: list[Clue]) -> str | None:
    """Why no tour keeps these one or two clues, the earlier first."""
    named = [f"{step} on {problem.name(problem.network.labels([node])[0])}" for node, step in clues]
    colours = _colours(problem)
    if len(clues) == 1:
        ((node, step),) = clues
        if colours is None or problem.size % 2 == 0:
            return None
        is_commoner = 2 * np.count_nonzero(colours == colours[node]) > problem.size
        return (
            None
            if is_commoner == step % 2
            else (
                f"the clue {named[0]} is on the wrong colour: a tour alternates colours, "
                "so the commoner one takes the odd steps"
            )
        )
    (u, earlier), (v, later) = clues
    subject = f"the clues {named[0]} and {named[1]} clash"
    if (u == v) != (earlier == later):
        return f"{subject}, as a tour has one {problem.node_word} at each step, and visits each once"
    if colours is not None and (colours[u] == colours[v]) != ((later - earlier) % 2 == 0):
        needed = "two colours" if (later - earlier) % 2 else "one colour"
        return f"{subject}: a tour alternates colours, so these steps must be on {needed}"
    legs = [(u, v, later - earlier)] + [(v, u, problem.size - later + earlier)] * problem.closed
    for origin, target, moves in legs if u != v else ():
        tree = problem.network.adjacency.search(origin)
        if not tree.reached()[target] or len(tree.path_to(target)) - 1 > moves:
            return f"{subject}, as no route of {plural(moves, 'move')} leads from one to the other"
    return None


def symmetry_clash(problem: TourProblem) -> str | None:
    """A turn that keeps a tour either shifts it along itself, or else reverses it."""
    turned, nodes = problem.turned, np.arange(problem.size)
    if np.array_equal(turned, nodes) or can_shift(problem):
        return None
    subject = f"a {problem.symmetry} that keeps a tour must"
    if not np.array_equal(turned[turned], nodes):
        if not problem.closed:
            return f"{subject} keep its two ends or swap them, but it takes four to come back"
        return f"{subject} shift it by a quarter of its steps, which the colours or the centre forbid"
    # A reversal pivots on a node that stays, or on a move between a node and its image.
    pivots = (
        np.count_nonzero(turned == nodes)
        + np.count_nonzero(problem.network.adjacency.has_arcs(nodes, turned)) // 2
    )
    if not problem.directed and pivots >= (2 if problem.closed else 1):
        return None
    shift = "shift it half way round, which the colours or the centre forbid, or else " * problem.closed
    moves = "two moves" if problem.closed else "a move"
    return f"{subject} {shift}reverse it about {moves} across the centre, and there are too few"


def can_shift(problem: TourProblem) -> bool:
    """Whether the symmetry could shift a closed tour along itself, by an equal share of its length."""
    turned, nodes = problem.turned, np.arange(problem.size)
    turns = 2 if np.array_equal(turned[turned], nodes) else 4
    if not problem.closed or (turned == nodes).any() or problem.size % turns:
        return False
    # A shift by an odd number of steps changes every node's colour, and one by an even number none.
    colours = _colours(problem)
    return colours is None or bool(((colours[turned] != colours) == problem.size // turns % 2).all())


def _colours(problem: TourProblem) -> Bools | None:
    return None if problem.directed else problem.network.adjacency.colours
