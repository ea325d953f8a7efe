"""Random solutions: uniform by chi-square with a fixed seed, within the rules, and refused clearly."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

import networkx as nx
import numpy as np
import pytest
from scipy.stats import chisquare

import cpknight as ck
from cpknight import KING, KNIGHT, Board, HamiltonianCycle, KnightTour, Queens, count, sample
from cpknight.hamilton.elimination import tables
from cpknight.hamilton.elimination.unranking import RankedCycles
from cpknight.queens import making as queens
from cpknight.queens import sweep
from cpknight.solving import making
from cpknight.tours.making import sampling as tours
from tests.core.small_puzzles import WAZIR, numberings, random_tour_problem

ONE_WAY_STREETS = nx.gnp_random_graph(9, 0.5, seed=2, directed=True)
SMALL = [
    KnightTour(Board.rectangle(4, 5), piece=WAZIR, closed=True),
    KnightTour(Board.rectangle(3, 4), piece=WAZIR, start="a1", required=[("b1", "b2")]),
    KnightTour(Board.rectangle(2, 3), piece=KING, start="a1", order=["c1", "b2"]),
    KnightTour(4, piece=KING, closed=True, symmetry="quarter-turn"),
    HamiltonianCycle(ONE_WAY_STREETS),
    ck.SimpleCycle(3, piece=WAZIR),
    ck.SimplePath(3, piece=WAZIR, start="a1", end="c3"),
    Queens(5),
    Queens(3, piece=KNIGHT, placed=["a1"]),
]


@cache
def listed_count(problem):
    return count(problem, "cpsat")


def assert_uniform(problem, per_solution, **options):
    total = listed_count(problem)
    tally = Counter(sample(problem, per_solution * total, **options))
    assert len(tally) <= total
    assert chisquare([*tally.values(), *[0] * (total - len(tally))]).pvalue > 0.001


@pytest.fixture
def by_exchanges(monkeypatch):
    """Treats every problem as too large to count or to list."""
    for name in ("MOST_NODES_FOR_QUICK_TABLES", "MOST_NODES_TO_LIST", "MOST_LISTED", "FEW_NODES"):
        monkeypatch.setattr(tours, name, 0)
    monkeypatch.setattr(queens, "QUICK_WORK", 0)
    monkeypatch.setattr(queens, "MOST_CELLS_TO_RETRY", 0)


@pytest.mark.parametrize("problem", SMALL, ids=repr)
def test_exact_samples_are_uniform(problem):
    assert_uniform(problem, 20, exact=True)


@pytest.mark.parametrize("problem", SMALL, ids=repr)
@pytest.mark.usefixtures("by_exchanges")
def test_random_exchanges_are_uniform(problem):
    assert_uniform(problem, 5)


def test_every_rank_has_its_own_cycle(monkeypatch):
    monkeypatch.setattr(tables, "BATCH", 16)
    graph = KnightTour(Board.rectangle(3, 12), closed=True).as_circuit.graph
    cycles = RankedCycles(graph).cycles(np.arange(176))
    assert graph.has_arcs(cycles.ravel(), np.roll(cycles, 1, axis=1).ravel()).all()
    assert len(np.unique(cycles, axis=0)) == 176


def test_a_sweep_in_many_parts_is_still_uniform(monkeypatch):
    monkeypatch.setattr(sweep, "MEMORY", 0)
    monkeypatch.setattr(sweep, "BATCH", 20)
    assert_uniform(Queens(5), 30, exact=True)


@pytest.mark.parametrize(
    "problem",
    [
        KnightTour(Board.rectangle(3, 132), piece=WAZIR, closed=True),
        Queens(Board.rectangle(1, 150), piece=KING, number=40),
    ],
    ids=repr,
)
def test_exact_samples_from_more_than_64_bits_of_solutions(problem):
    assert len(set(sample(problem, 5, exact=True))) == 5


def test_mirror_image_moves_are_equally_likely_on_a_large_board():
    made = Counter(
        frozenset(move) for tour in sample(KnightTour(10, closed=True), 40) for move in tour.moves()
    )
    mirrored = {move: frozenset((row, 9 - column) for row, column in move) for move in made}
    excess = [
        (made[move] - made[image]) ** 2 / (made[move] + made[image]) for move, image in mirrored.items()
    ]
    assert len(made) > 270
    assert np.mean(excess) < 1  # It would be 1 for Poisson counts, and these vary less.


def test_samples_keep_any_mix_of_rules():
    for problem in map(random_tour_problem, range(100, 108)):
        if allowed := numberings(problem):
            assert {tour.nodes for tour in sample(problem, 5)} <= set(allowed), repr(problem)
        else:
            with pytest.raises(ck.InputError, match="no solution"):
                sample(problem, 5)


@pytest.mark.parametrize("problem", [KnightTour(Board.rectangle(3, 7)), KnightTour(10), Queens(8)], ids=repr)
def test_the_seed_decides(problem):
    assert sample(problem, 3, seed=1) == sample(problem, 3, seed=1) != sample(problem, 3, seed=2)


@dataclass(frozen=True)
class Dice(ck.Problem):
    total: int

    def model(self):
        model = ck.Model()
        dice = [model.cp.new_int_var(1, 6, "") for _ in range(2)]
        model.cp.add(sum(dice) == self.total)
        model.track("dice", dice)
        return model


def test_a_users_problem_is_sampled_by_listing():
    drawn = sample(Dice(4), 30)
    assert {tuple(values["dice"]) for values in drawn} == {(1, 3), (2, 2), (3, 1)}
    assert len({id(values["dice"]) for values in drawn}) == 30


def test_a_builder_keeps_its_own_rules():
    model = Queens(6).model()
    model.cp.add(model.column(0) <= 2)
    assert {min(placement.cells) for placement in sample(model, 30)} == {(0, 1), (0, 2)}


def test_a_model_with_too_many_solutions_is_refused(monkeypatch):
    monkeypatch.setattr(making, "MOST_LISTED", 5)
    with pytest.raises(ck.NotApplicable, match="only by listing"):
        sample(Dice(7), 1)


@pytest.mark.parametrize(
    ("problem", "number", "options", "error", "words"),
    [
        (KnightTour(5, closed=True), 1, {}, ck.InputError, "no solution.*colour"),
        (Queens(4, number="max"), 1, {}, ck.InputError, "objective"),
        (ck.Meeting(8, ["a1", "h8"]), 1, {}, ck.InputError, "objective"),
        (KnightTour(12), 1, {"exact": True}, ck.NotApplicable, "exactly"),
        (KnightTour(12), 10**6, {"time_limit": 0.05}, ck.TimeLimitExceeded, "0.05"),
        (Queens(4), -1, {}, ck.InputError, "-1"),
        (Queens(4), 10**12, {}, ck.InputError, "limit"),
        (Queens(4), 1, {"exact": "yes"}, ck.InputError, "yes"),
        ("queens", 1, {}, ck.InputError, "not a problem"),
    ],
)
def test_refusals(problem, number, options, error, words):
    with pytest.raises(error, match=words):
        sample(problem, number, **options)


@pytest.mark.parametrize("problem", ["rooms", "torus", "huge"])
def test_a_sample_that_would_be_biased_is_refused(problem, monkeypatch):
    monkeypatch.setattr(making, "SECONDS_TO_LIST", 0.1)
    monkeypatch.setattr(queens, "PATIENT_WORK", 0)
    rooms = nx.disjoint_union(nx.grid_2d_graph(5, 5), nx.grid_2d_graph(6, 6))
    rooms.add_edge(0, 25)
    problems = {"rooms": ck.SimpleCycle(rooms), "torus": Queens(Board.torus(19)), "huge": Queens(400)}
    with pytest.raises(ck.NotApplicable, match="random exchanges"):
        sample(problems[problem], 10)
