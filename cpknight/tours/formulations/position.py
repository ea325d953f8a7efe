"""Each node has a position in the tour. These are all different, and each move leads to the next one."""

from cpknight.cpsat.searches import Choice
from cpknight.tours.encoding import TourEncoding
from cpknight.tours.formulations.digraph import Digraph
from cpknight.tours.steps import positions_of


def state(tour: TourEncoding) -> list[Choice]:
    Digraph(tour).leave_and_enter_once()

    # Rules may speak of these too, so every formulation can state them.
    positions = positions_of(tour)

    with tour.stating(f"no two {tour.problem.node_word}s share a position"):
        tour.cp.add_all_different(positions)
    return list(positions)
