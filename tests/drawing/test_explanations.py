"""Each kind of certificate as plain steps, in text and in pictures."""

from dataclasses import replace

import networkx as nx
import pytest

from cpknight import (
    BISHOP,
    KNIGHT,
    Board,
    HamiltonianCycle,
    HamiltonianPath,
    KnightTour,
    Meeting,
    Queens,
    Result,
    draw,
    solve,
)
from cpknight.drawing import svg
from cpknight.drawing.view import view_of
from tests.drawing.examples import refuted
from tests.drawing.test_pictures import texts, words

STRIP = Board.rectangle(4, 6)
PRICES = [1 if row in (0, 3) else -1 for row, _ in STRIP]
DARK = [cell for cell in Board.rectangle(5) if sum(cell) % 2]
CENTRE = ["b2", "b3", "c2", "c3"]
ONE_WAY = nx.DiGraph([(0, 1), (1, 0), (0, 2), (2, 0)])
FORK = nx.DiGraph([(0, 1), (0, 2)])
STAR = nx.star_graph(3)
SPOKES = HamiltonianCycle(nx.complete_graph(5), required=[(0, 1), (0, 2), (0, 3)])

EXPLAINED = [
    (
        refuted(KnightTour(6, closed=True, start="a1", end="f1"), "ends", nodes=["a1", "f1"]),
        ["There is no closed tour from a1 to f1", "leads only to", "no move leads back to a1"],
    ),
    (
        refuted(KnightTour(3), "unreachable", nodes=[[0, 0], [1, 1]]),
        ["cover 8 of the 9 squares", "None of them leads to b2", "Nor does a route lead from b2 to a3"],
    ),
    (refuted(HamiltonianPath(FORK, start=1), "unreachable", nodes=[1, 2]), ["the tour starts at 1"]),
    (
        refuted(HamiltonianCycle(nx.path_graph([(0,), (1,), (2,)])), "degree", nodes=[[0]]),
        ["There is no Hamiltonian cycle", "Node (0,) has fewer than two moves", "passes through every node"],
    ),
    (
        refuted(HamiltonianPath(STAR), "degree", nodes=[1, 2, 3]),
        ["Nodes 1, 2 and 3 each", "only 2 nodes can be"],
    ),
    (
        refuted(HamiltonianPath(FORK), "degree", nodes=[1, 2]),
        ["no move out", "the end of the tour, but only 1"],
    ),
    (
        refuted(KnightTour(5, closed=True), "colours", nodes=DARK),
        ["13 light squares and 12 dark ones", "by turns", "A round trip has room for only 12 of the 13"],
    ),
    (
        refuted(KnightTour(5, end="b1"), "colours", nodes=DARK),
        ["ends on b1, which is dark, has room for only 12"],
    ),
    (
        refuted(HamiltonianPath(STAR), "colours", nodes=[0]),
        ["3 blue nodes and 1 amber one", "only 2 of the 3"],
    ),
    (refuted(KnightTour(4), "colours", nodes=CENTRE), ["Take out these 4 squares"]),
    (
        refuted(KnightTour(4), "separator", nodes=CENTRE),
        [
            "b2, b3, c2 and c3",
            "into 6 groups",
            "one of the 4",
            "needs 5 such squares between them, and has only 4",
        ],
    ),
    (refuted(HamiltonianPath(STAR, start=0), "separator", nodes=[0]), ["has none, as 0 must be an end"]),
    (refuted(KnightTour(3), "separator", nodes=[]), ["The squares fall into 2 groups", "never leave"]),
    (
        refuted(KnightTour(STRIP, closed=True), "prices", nodes=list(STRIP), leaving=PRICES, entering=PRICES),
        ["1 for a4, b4", "; -1 for a3, b3", "it costs 0", "nothing to spare", "into 2 groups"],
    ),
    (
        refuted(HamiltonianCycle(ONE_WAY), "prices", nodes=[0, 1, 2], leaving=[0, 1, 1], entering=[-1, 0, 0]),
        ["one for entering it", "at least 1 and at most 0"],
    ),
    (refuted(SPOKES, "prices", nodes=[0], leaving=[-1], entering=[-1]), ["Node 0 has 3 required moves"]),
    (
        refuted(Queens(6, placed=["a1", "e5"]), "attack", nodes=["a1", "e5"]),
        ["There is no way to place 6 queens", "on e5 and a1", "attacks the other"],
    ),
    (
        refuted(Queens(STRIP, number=5), "crowded", direction=[0, 1]),
        ["by 4 lines", "4 queens at most, not 5"],
    ),
    (
        refuted(Queens(2, number=4, blocked=["a1"], piece=KNIGHT), "full"),
        ["3 free squares", "at most, not 4"],
    ),
    (
        refuted(Queens(Board.torus(4)), "polya", divisor=2),
        ["is 6, and by rows and columns 6 + 6 = 12", "leave 2 and 0"],
    ),
    (
        refuted(Queens(Board.torus(3)), "polya", divisor=3),
        ["5 = 10, and by rows and columns 4 \N{MULTIPLICATION SIGN} 5 = 20", "leave 1 and 2"],
    ),
    (
        Result(
            status="infeasible", problem=Queens(3), certificate={"kind": "refutation", "lemmas": [[1], []]}
        ),
        ["adds 2 clauses", "cpknight verify"],
    ),
    (refuted(Queens(STAR, number=2, placed=[0, 1]), "attack", nodes=[0, 1]), ["beforehand on 0 and 1"]),
    (solve(KnightTour(8, clues={"a1": 1, "c3": 4})), ["step 4 on c3", "tour is on light", "But c3 is dark"]),
    (solve(KnightTour(8, clues={"a1": 1, "h8": 3})), ["leaves 2 moves", "no route to h8 is that short"]),
    (solve(KnightTour(7, clues={"a1": 4})), ["most squares are light", "4 is even, and a1 is light"]),
    (solve(KnightTour(8, start="a1", clues={"b3": 1})), ["on one square at each step"]),
    (
        solve(KnightTour(8, closed=True, symmetry="quarter-turn")),
        ["by 16 steps", "a8, which is light, to h8, which is dark", "two quarter-turns do not"],
    ),
    (solve(KnightTour(8, symmetry="half-turn")), ["two ends cannot be shifted", "There is none"]),
    (
        refuted(Meeting(5, ["a1", "a2"], piece=BISHOP), "apart", pieces=[0, 1]),
        ["There is no meeting point", "on a1 can reach 13 squares", "on a2 can reach 12", "reach of both"],
    ),
]


@pytest.mark.parametrize(
    ("result", "phrases"), EXPLAINED, ids=[result.certificate["kind"] for result, _ in EXPLAINED]
)
def test_each_kind_of_certificate_is_told_in_steps(result, phrases):
    for told in (str(result), words(draw(result))):
        assert [phrase for phrase in phrases if phrase not in told] == []


@pytest.mark.parametrize("problem", [KnightTour(4), Queens(4), Meeting(4, ["a1"])], ids=repr)
def test_every_explanation_has_an_example(problem):
    assert set(view_of(problem).explanations) <= {result.certificate["kind"] for result, _ in EXPLAINED}


def test_groups_have_colours_and_no_numbers():
    picture = draw(refuted(KnightTour(4), "separator", nodes=CENTRE))
    assert [colour in picture for colour in svg.GROUPS[:7]] == [True] * 6 + [False]
    assert [text for text in texts(picture) if text.isdigit()] == list("1234")  # The ranks.


def test_a_false_certificate_is_not_told():
    false = Result(status="infeasible", problem=KnightTour(5), certificate={"kind": "colours", "nodes": DARK})
    bare = replace(false, certificate=None)  # There is a tour, so no true certificate takes its place.
    assert (str(false), draw(false)) == (str(bare), draw(bare))


@pytest.mark.parametrize(
    ("problem", "strategy", "phrase"),
    [
        (KnightTour(Board.rectangle(3, 4), closed=True), "backtracking", "A round trip through"),
        (Queens(Board.rectangle(2, 4), number=3), "backtracking", "2 queens at most, not 3"),
        (Meeting(3, ["a1", "b2"]), "bfs", "within reach of both"),
    ],
)
def test_a_baselines_no_is_explained_and_stays_its_own(problem, strategy, phrase):
    result = solve(problem, strategy)
    stats = dict(result.stats)
    for told in (str(result), words(draw(result))):
        assert phrase in told
        assert result.reason in told
    assert (result.certificate, result.stats) == (None, stats)


def test_an_argument_says_that_it_leaves_out_forbidden_moves():
    text = str(solve(KnightTour(6, closed=True, forbidden=[("a1", "b3")])))
    assert "There is no closed tour that keeps the rules:\n  1. Leave out the 1 forbidden move." in text
