"""No certificate may pass for a problem that has a solution."""

import random

import networkx as nx
import pytest

import cpknight as ck
from tests import brute_force, random_problems

KINDS = ["ends", "unreachable", "degree", "colours", "separator", "prices", "prices", "prices"]


def random_certificate(rng, problem):
    kind = rng.choice(KINDS)
    count = 2 if kind in ("ends", "unreachable") else rng.randint(0, problem.size)
    nodes = rng.sample(list(problem.graph), min(count, problem.size))
    leaving, entering = ([rng.randint(-2, 2) for _ in nodes] for _ in range(2))
    return {
        "kind": kind,
        "nodes": nodes,
        "leaving": leaving,
        "entering": entering if problem.directed else leaving,
    }


def test_random_certificates_pass_only_where_there_is_no_tour():
    passed = set()
    for seed in range(400):
        rng = random.Random(seed)
        problem = random_problems.graph_tour(rng, random_problems.graph(rng, 6))
        has_tour = bool(brute_force.tours(problem))
        for certificate in (random_certificate(rng, problem) for _ in range(25)):
            if problem.accepts(certificate):
                assert not has_tour, (seed, certificate)
                passed.add(certificate["kind"])
    assert passed >= set(KINDS) - {"ends"}


@pytest.mark.parametrize(
    ("impossible", "possible"),
    [
        (ck.KnightTour(5, closed=True), ck.KnightTour(5)),
        (ck.KnightTour(5, start="b1"), ck.KnightTour(5, start="a1")),
        (ck.KnightTour(6, closed=True, start="a1", end="b1"), ck.KnightTour(6, start="a1", end="b1")),
        (ck.KnightTour(ck.Board.rectangle(4, 9), closed=True), ck.KnightTour(ck.Board.rectangle(4, 9))),
        (ck.HamiltonianCycle(nx.path_graph(3, nx.DiGraph)), ck.HamiltonianPath(nx.path_graph(3, nx.DiGraph))),
        (ck.Queens(8, placed=["a1", "c3"]), ck.Queens(8, placed=["a1"])),
        (ck.Queens(8, number=9), ck.Queens(8)),
        (ck.Queens(ck.Board.torus(2), number=5), ck.Queens(ck.Board.torus(2), number=1)),
        (ck.Meeting(3, ["a1", "b2"]), ck.Meeting(3, ["a1", "b1"])),
    ],
    ids=repr,
)
def test_a_certificate_does_not_carry_over_to_a_problem_with_a_solution(impossible, possible):
    certificate = ck.solve(impossible).certificate
    impossible.verify(certificate)
    with pytest.raises(ck.InvalidSolution):
        possible.verify(certificate)


@pytest.mark.parametrize(
    "certificate",
    [
        {},
        {"kind": ["separator"]},
        {"kind": "separator"},
        {"kind": "separator", "nodes": [[9, 9]]},
        {"kind": "separator", "nodes": [[0, 0], [0, 0]]},
        {"kind": "separator", "nodes": [None, {}]},
        {"kind": "unreachable", "nodes": []},
        {"kind": "degree", "nodes": []},
        {"kind": "prices", "nodes": [[0, 0]], "leaving": [2**70], "entering": [2**70]},
        {"kind": "prices", "nodes": [[0, 0]], "leaving": [0.5], "entering": []},
    ],
)
def test_a_malformed_certificate_is_invalid(certificate):
    with pytest.raises(ck.InvalidSolution):
        ck.KnightTour(5, closed=True).verify(certificate)
