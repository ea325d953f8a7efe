import json

import networkx as nx
import numpy as np
import pytest

import cpknight as ck
from cpknight import Board, HamiltonianCycle, HamiltonianPath, KnightTour, Queens

THREE_LEAD_TO_TWO = nx.DiGraph([(a, b) for a in "abc" for b in "xy"] + [(b, a) for a in "abc" for b in "xy"])
CASES = [
    (HamiltonianPath(nx.windmill_graph(2, 3), start=0), "separator", "as it must start at 0"),
    (
        HamiltonianPath(nx.complete_graph(4), start=1, required=[(0, 1), (1, 2)]),
        "prices",
        "edges and the given start",
    ),
    (HamiltonianPath(nx.from_edgelist(np.array([[0, 1], [0, 2], [0, 3]]))), "degree", "1, 2 and 3 have"),
    (Queens(1, blocked=["a1"]), "full", "has 0 free squares for 1 queen"),
    (
        ck.Meeting(8, ["a1", "a1", "a2"], piece=[ck.KNIGHT, ck.BISHOP, ck.BISHOP]),
        "apart",
        "both a1 (bishop) and a2",
    ),
    (
        KnightTour(5, start="b1"),
        "colours",
        "13 light squares and 12 dark ones, so it cannot start on a dark one",
    ),
    (KnightTour(101, closed=True), "colours", "5,101 light squares and 5,100 dark ones"),
    (KnightTour(8, start="a1", end="h8"), "colours", "cannot both start and end on a dark one"),
    (KnightTour(8, closed=True, start="a1", end="a2"), "ends", "no move leads from a2 back to a1"),
    (KnightTour(3), "unreachable", "b2 cannot be reached from a3"),
    (KnightTour(Board.rectangle(8).without(["b3"]), closed=True), "degree", "a1 has only one neighbour"),
    (KnightTour(4), "separator", "removing b3, c3, b2 and c2 leaves 6 separate parts"),
    (KnightTour(Board.rectangle(4, 10), closed=True), "separator", "removing 10 squares leaves"),
    (KnightTour(Board.rectangle(4, 300), closed=True), "separator", "removing 300 squares leaves 301"),
    (HamiltonianPath(nx.star_graph(3)), "degree", "1, 2 and 3 have only one neighbour each"),
    (HamiltonianCycle(nx.complete_bipartite_graph(3, 4)), "colours", "two groups, of 4 and 3 nodes"),
    (HamiltonianCycle(nx.complete_multipartite_graph(1, 1, 3)), "separator", "removing 0 and 1 leaves 3"),
    (HamiltonianCycle(nx.windmill_graph(2, 40)), "separator", "removing 0 leaves 2 separate parts"),
    (
        HamiltonianCycle(nx.complete_graph(6), required=[(0, 1), (0, 2), (0, 3)]),
        "prices",
        "0 has 3 required edges",
    ),
    (
        HamiltonianCycle(nx.complete_graph(6), required=[(0, 1), (1, 2), (2, 0)]),
        "prices",
        "no tour with the required edges",
    ),
    (HamiltonianCycle(THREE_LEAD_TO_TWO), "prices", "no choice of arcs"),
    (HamiltonianPath(nx.DiGraph([(0, 1), (1, 2), (2, 3), (4, 3)])), "unreachable", "can reach the other"),
    (Queens(8, placed=["a1", "e2", "c3"]), "attack", "the queens placed on c3 and a1 attack each other"),
    (Queens(Board.rectangle(3, 8), number=4), "crowded", "only 3 rows"),
    (ck.Meeting(8, ["a1", "c1", "a2"], piece=ck.BISHOP), "apart", "from both a1 and a2"),
]


@pytest.mark.parametrize(("problem", "kind", "words"), CASES, ids=[repr(case[0]) for case in CASES])
def test_a_reason_in_the_users_terms_and_a_certificate(problem, kind, words):
    result = ck.solve(problem)
    assert (result.status, result.certificate["kind"]) == ("infeasible", kind)
    assert words in result.reason
    problem.verify(json.loads(json.dumps(result.certificate)))


def test_where_only_search_proves_it_the_reason_says_so():
    result = ck.solve(HamiltonianCycle(nx.petersen_graph()))
    assert (result.status, result.certificate) == ("infeasible", None)
    assert "search" in result.reason


@pytest.mark.parametrize(
    ("size", "placed"), [(8, ["a1", "c2", "h4", "e8"]), (12, ["a12", "c11", "e10", "g9", "i8", "k7"])]
)
def test_the_queens_named_cannot_stand_together_and_none_is_named_in_vain(size, placed):
    named = [name.removeprefix("queen on ") for name in ck.solve(Queens(size, placed=placed)).conflict]
    assert ck.solve(Queens(size, placed=named), "backtracking").status == "infeasible"
    for square in named:
        assert ck.solve(Queens(size, placed=set(named) - {square}), "backtracking").status == "feasible"


def test_a_reason_that_rests_on_a_forbidden_move_says_so():
    problem = ck.KnightTour(6, closed=True, forbidden=[("a1", "b3")])
    assert "with the forbidden move taken away, a1 has only one neighbour" in ck.solve(problem).reason
