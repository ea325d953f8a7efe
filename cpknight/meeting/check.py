"""Is this a meeting? Does this certificate prove that there is none?"""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from cpknight.core.certificates import Certificate, check_by_kind, entry
from cpknight.core.errors import InvalidSolution, quote
from cpknight.meeting.solution import Rendezvous

if TYPE_CHECKING:
    from cpknight.meeting.problem import Meeting


def check_rendezvous(problem: Meeting, rendezvous: Rendezvous) -> None:
    if len(rendezvous.routes) != len(problem.starts):
        raise InvalidSolution(f"there are {len(rendezvous.routes)} routes for {len(problem.starts)} starts")
    for network, start, route in zip(problem.networks, problem.starts, rendezvous.routes, strict=True):
        stops = network.indices(route).tolist()
        if stops[:1] + stops[-1:] != [network.index(start), network.index(rendezvous.point)]:
            ends = f"{problem.name(start)} to {problem.name(rendezvous.point)}"
            raise InvalidSolution(f"the route {quote(route)} must lead from {ends}")
        for step, (here, there) in enumerate(pairwise(stops)):
            if there != here and there not in network.adjacency.neighbours(here):
                raise InvalidSolution(
                    f"{problem.name(route[step])} to {problem.name(route[step + 1])} is not a move"
                )


def check_no_meeting(problem: Meeting, certificate: Certificate) -> None:
    check_by_kind({"apart": _check_apart}, problem, certificate)


def _check_apart(problem: Meeting, certificate: Certificate) -> None:
    common = np.ones(problem.size, dtype=bool)
    for number in entry(certificate, "pieces"):
        if type(number) is not int or not 0 <= number < len(problem.starts):
            raise InvalidSolution(f"{quote(number)} is not the number of a piece")
        network = problem.networks[number]
        common &= network.adjacency.reachable(network.index(problem.starts[number]))
    if common.any():
        point = problem.networks[0].labels([int(common.argmax())])[0]
        raise InvalidSolution(f"all of these pieces can reach {problem.name(point)}")
