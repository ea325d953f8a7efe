"""The textbook ways to say that some arcs form one tour. Each is a file of this folder.

All share a Boolean for each arc, so keywords, rules, weights and hints are stated once, in `tours/model.py`.
"""

from cpknight.core.formulations import Formulation
from cpknight.tours.base import TourProblem


def _every_node(problem: TourProblem) -> str | None:
    return None if problem.visits_all else "cannot leave nodes out"


def _an_origin(problem: TourProblem) -> str | None:
    has_one = problem.visits_all or not problem.closed or problem.start is not None or problem.through
    return None if has_one else "needs a node that every tour visits, such as a start"


FORMULATIONS = {
    "circuit": Formulation(f"{__name__}.circuit"),
    "successor": Formulation(f"{__name__}.successor", _an_origin),
    "position": Formulation(f"{__name__}.position", _every_node),
    "mtz": Formulation(f"{__name__}.mtz", _an_origin),
    "flow": Formulation(f"{__name__}.flow", _an_origin),
}
