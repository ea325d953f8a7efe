"""Integers that grow along a tour: its positions, and other running totals."""

import numpy as np
from ortools.sat.python.cp_model import IntVar

from cpknight.core.clock import paced
from cpknight.cpsat import bulk
from cpknight.graphs.adjacency import Ints
from cpknight.tours.encoding import TourEncoding


def positions_of(tour: TourEncoding) -> list[IntVar]:
    """They are made on first use."""
    cp, positions = tour.cp, tour.positions
    if not positions:
        with tour.part("how many moves come first, or -1 if the tour stays away"):
            for node, name in paced(enumerate(tour.names[:-1])):
                positions[node] = cp.new_int_var(
                    -(not tour.problem.visits_all), tour.problem.size - 1, f"position {name}"
                )
        with tour.part("each move leads to the next position"):
            for node, visited in () if tour.problem.visits_all else paced(enumerate(tour.visits)):
                cp.add(positions[node] >= 0).only_enforce_if(visited)
            add_up_along_the_tour(
                tour, list(positions.values()), np.ones(len(tour.moves), dtype=np.int64), away=-1
            )
    return list(positions.values())


def add_up_along_the_tour(
    tour: TourEncoding, totals: list[IntVar], gaps: Ints, *, away: int, at_least: bool = False
) -> None:
    """Each node's total is 0 at the start, grows by the gap of each move, and is `away` off the tour."""
    cp, origin = tour.cp, tour.origin
    for total, visited in () if tour.problem.visits_all else paced(zip(totals, tour.visits, strict=True)):
        cp.add(total == away).only_enforce_if(~visited)
    if origin != tour.depot:
        cp.add(totals[origin] >= 0 if at_least else totals[origin] == 0)
    indices = np.array([total.index for total in (*totals, tour.false)])  # The depot's is the constant 0.
    (tails, heads), gaps = tour.arcs.ends.T, np.pad(gaps, (0, len(tour.arcs) - len(gaps)))
    onward = (heads != origin) & (heads != tour.depot)
    bulk.add_differences(
        cp,
        tour.arc_indices[onward],
        indices[heads[onward]],
        indices[tails[onward]],
        gaps[onward],
        at_least=at_least,
    )
