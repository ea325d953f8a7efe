"""Numbered tours, as in Hidato: choosing the clues that leave one numbering."""

from __future__ import annotations

import dataclasses
import random

from cpknight.core.draws import Draws
from cpknight.core.errors import NotApplicable
from cpknight.core.limits import check_limit
from cpknight.hamilton.numbering import MAX_NODES, needed_steps
from cpknight.tours.base import TourProblem
from cpknight.tours.making.sampling import sample
from cpknight.tours.rules.numbered import numbered_clues, numbering_rules
from cpknight.tours.solution import Tour


def add_clues(problem: TourProblem, draws: Draws) -> tuple[TourProblem, Tour]:
    if not problem.visits_all:
        raise NotApplicable(f"the {problem.description} takes no clues, as it need not visit every node")
    check_limit(problem.size, MAX_NODES, f"{problem.node_word}s", "the puzzle")
    (tour,) = sample(problem, draws) or [draws.example]
    tour = _numbered_at_random(problem, tour, draws.chance)
    given = {step for _, step in numbered_clues(problem)}
    anchor = {0} - given if problem.closed else set()
    nodes = problem.network.indices(tour.nodes).tolist()
    steps = [*anchor, *needed_steps(numbering_rules(problem), nodes, given | anchor, draws.chance)]
    clues = {**problem.clues, **{tour.nodes[step]: step + 1 for step in steps}}
    return dataclasses.replace(problem, clues=clues), tour  # type: ignore[call-arg]


def _numbered_at_random(problem: TourProblem, tour: Tour, chance: random.Random) -> Tour:
    """The same moves, from any start and in either direction that the rules allow."""
    nodes = tour.nodes
    if problem.closed and problem.first is None and problem.end is None:
        first = chance.randrange(len(nodes))
        nodes = nodes[first:] + nodes[:first]
    backwards = nodes[::-1]
    if problem.closed:  # The node that is fixed keeps its place.
        backwards = nodes[:1] + nodes[:0:-1] if problem.end is None else nodes[-2::-1] + nodes[-1:]
    tours = [Tour(order, problem.closed) for order in (nodes, backwards)]
    return chance.choice([tour for tour in tours if problem.accepts(tour)])
