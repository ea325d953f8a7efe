"""Checking, without a solver, that there is no tour."""

from cpknight.core.errors import InvalidSolution
from cpknight.refutation.certificates import Certificate, kind_of
from cpknight.tours.base import TourProblem
from cpknight.tours.certificates.clues import Clues
from cpknight.tours.certificates.formula import check_proof
from cpknight.tours.certificates.obstacle import Obstacle
from cpknight.tours.certificates.prices import Prices
from cpknight.tours.certificates.reach import Degree, Ends, Unreachable
from cpknight.tours.certificates.separator import Colours, Separator
from cpknight.tours.certificates.symmetry import Symmetry

_OBSTACLES: tuple[type[Obstacle], ...] = (
    Ends,
    Unreachable,
    Degree,
    Colours,
    Separator,
    Prices,
    Clues,
    Symmetry,
)
OBSTACLES = {obstacle.kind: obstacle for obstacle in _OBSTACLES}


def check_no_tour(problem: TourProblem, certificate: Certificate) -> None:
    if not problem.visits_all and certificate.get("kind") != "refutation":
        raise InvalidSolution(
            "this path or cycle may leave nodes out, so no certificate but a refutation holds"
        )
    if (kind := kind_of(certificate, [*OBSTACLES, "refutation"])) == "refutation":
        check_proof(problem, certificate)
    else:
        OBSTACLES[kind].read(problem, certificate).check(problem.as_circuit)
