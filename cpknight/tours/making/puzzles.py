"""Numbered tours, as in Hidato: choosing the clues that leave one numbering."""

from __future__ import annotations

import dataclasses
import random

import numpy as np

from cpknight.core.errors import NotApplicable
from cpknight.core.limits import check_limit
from cpknight.core.outcomes import GaveUp
from cpknight.graphs.adjacency import Ints
from cpknight.hamilton.numbering import MAX_NODES, needed_steps
from cpknight.solving.puzzle import Draws
from cpknight.tours.base import TourProblem
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.numbering import numbered_clues, numbering_rules
from cpknight.tours.making.sampling import sample


def add_clues(problem: TourProblem, draws: Draws[Ints]) -> tuple[TourProblem, Ints]:
    if not problem.visits_all:
        raise NotApplicable(f"the {problem.description} takes no clues, as it need not visit every node")
    check_limit(problem.size, MAX_NODES, f"{problem.node_word}s", "the puzzle")
    circuit = problem.as_circuit
    try:
        (tour,) = sample(problem, circuit, draws)
    except GaveUp:
        tour = draws.example
    tour = _numbered_at_random(circuit, tour, draws.rng)
    given = {step for _, step in numbered_clues(circuit)}
    anchor = {0} - given if circuit.closed else set()
    steps = [*anchor, *needed_steps(numbering_rules(circuit), tour.tolist(), given | anchor, draws.rng)]
    nodes = problem.all_moves.labels(tour)
    clues = {**problem.clues, **{nodes[step]: step + 1 for step in steps}}
    return dataclasses.replace(problem, clues=clues), tour  # type: ignore[call-arg]


def _numbered_at_random(circuit: Circuit, tour: Ints, rng: random.Random) -> Ints:
    """The same moves, from any start and in either direction that the rules allow."""
    if circuit.closed and circuit.ends == (None, None):
        tour = np.roll(tour, -rng.randrange(len(tour)))
    return rng.choice([way for way in circuit.ways(tour) if circuit.keeps(way)])
