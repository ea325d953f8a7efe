"""Each model gives the published values on a small size."""

from collections import Counter
from itertools import permutations

import networkx as nx
import pytest

import cpknight as ck
from models import hamiltonian_cycle as cycles
from models import knights_tour as tours
from models import meeting as meetings
from models.domination import Domination
from models.fewest_turns import fewest_turns
from models.hamiltonian_cycle import hamiltonian_cycle
from models.knights_tour import knights_tour
from models.meeting import meeting
from models.numbered_tour import CLUES, has_one_answer, numbered_tour
from models.peaceable_armies import PeaceableArmies
from models.queens import queens
from models.region_queens import REGIONS, region_queens
from models.symmetric_tour import symmetric_tour
from models.uncrossed_path import uncrossed_path


def optimum(problem_or_model):
    result = ck.solve(problem_or_model, workers=1)
    assert result.status == "optimal"
    return result.objective


def turns(tour):
    steps = [(v[0] - u[0], v[1] - u[1]) for u, v in tour.moves()]
    return sum(step != steps[i - 1] for i, step in enumerate(steps))


def test_knights_tour():
    assert knights_tour(5, start="c3").count() == 64
    assert knights_tour(ck.Board.rectangle(5, 6), closed=True).count() == 8


def test_hamiltonian_cycle():
    assert hamiltonian_cycle(nx.hypercube_graph(3)).count() == 6
    assert hamiltonian_cycle(nx.petersen_graph()).solve().status == "infeasible"


@pytest.mark.parametrize(
    ("shape", "closed", "start"),
    [((1, 1), False, None), ((1, 1), True, None), ((3, 3), True, None), ((3, 4), False, None),
     ((3, 4), False, "a2"), ((3, 4), False, "b2"), ((3, 10), True, "a1")],
)  # fmt: skip
def test_the_tour_written_out_counts_as_its_builder_does(shape, closed, start):
    board = ck.Board.rectangle(*shape)
    written, built = (
        state(board, closed=closed, start=start) for state in (knights_tour, tours.with_the_builder)
    )
    assert written.count() == built.count()


@pytest.mark.parametrize("seed", range(14))
def test_the_cycle_written_out_counts_as_its_builder_does(seed):
    roads = nx.gnp_random_graph(1 + seed // 2, 0.75, seed=seed)
    roads.add_edge(0, 0)
    assert hamiltonian_cycle(roads).count() == cycles.with_the_builder(roads).count()


@pytest.mark.parametrize("at_once", [False, True])
@pytest.mark.parametrize(("side", "knights"), [(3, ["a1", "b2"]), (4, ["a1"]), (5, ["a1", "b2", "e4"])])
def test_the_meeting_written_out_agrees_with_its_builder(side, knights, at_once):
    written, built = (state(side, knights, at_once=at_once) for state in (meeting, meetings.with_the_builder))
    assert (written.count(), written.solve().objective) == (built.count(), built.solve().objective)


def test_queens():
    assert [queens(n).count() for n in range(1, 8)] == [1, 0, 0, 2, 10, 4, 40]


def test_meeting():
    corners = ["a1", "a8", "h1", "h8"]
    assert (optimum(meeting(8, corners)), optimum(meeting(8, corners, at_once=True))) == (12, 4)


def test_symmetric_tour():
    quarter_turn = symmetric_tour(6, quarter_turn=True)
    assert (quarter_turn.count(), quarter_turn.count(up_to_symmetry=True)) == (10, 5)
    assert symmetric_tour(6).count(up_to_symmetry=True) == 5 + 17


@pytest.mark.parametrize("shape", [(5, 6), (3, 10)])
def test_fewest_turns_is_the_least_of_all_tours(shape):
    board = ck.Board.rectangle(*shape)
    result = fewest_turns(board).solve(workers=1)
    least = min(map(turns, ck.solutions(ck.KnightTour(board, closed=True))))
    assert (result.status, result.objective, turns(result.solution)) == ("optimal", least, least)


def test_uncrossed_path():
    assert [optimum(uncrossed_path(n)) for n in range(1, 5)] == [0, 0, 2, 5]


def test_numbered_tour():
    steps = dict(enumerate(numbered_tour(6, CLUES).solve().solution.nodes, start=1))
    assert {ck.Board.rectangle(6).name(steps[step]): step for step in CLUES.values()} == CLUES
    assert numbered_tour(5, {"c3": 1}).count() == 64
    assert not has_one_answer(numbered_tour(5, {"c3": 1}))
    assert not has_one_answer(numbered_tour(5, {"c3": 2}))


@pytest.mark.parametrize("regions", [REGIONS, ["AABB", "AABB", "CCDD", "CCDD"], ["ABCDE"] * 5, ["AA", "BB"]])
def test_region_queens_agree_with_trying_every_permutation(regions):
    expected = [
        ck.Placement(enumerate(columns))
        for columns in permutations(range(len(regions)))
        if len({regions[row][column] for row, column in enumerate(columns)}) == len(regions)
        and all(abs(columns[row] - columns[row - 1]) > 1 for row in range(1, len(regions)))
    ]
    assert Counter(result.solution for result in region_queens(regions).solutions()) == Counter(expected)


@pytest.mark.parametrize(
    ("piece", "fewest"), [(ck.QUEEN, [1, 1, 1, 2, 3, 3]), (ck.KNIGHT, [1, 4, 4, 4, 5, 8, 10, 12])]
)
def test_domination(piece, fewest):
    assert [optimum(Domination(ck.Board.rectangle(n + 1), piece)) for n in range(len(fewest))] == fewest


def test_peaceable_armies():
    assert [optimum(PeaceableArmies(ck.Board.rectangle(n))) for n in range(1, 6)] == [0, 0, 1, 2, 4]
