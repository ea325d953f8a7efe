"""Counting queens without listing them, and counting classes by Burnside's lemma."""

import math
import tracemalloc

import networkx as nx
import numpy as np
import pytest

from cpknight import KING, KNIGHT, QUEEN, ROOK, Board, KnightTour, Queens, TimeLimitExceeded, Tour, count
from cpknight.graphs.adjacency import Adjacency
from cpknight.hamilton.quotient import quotients
from cpknight.queens import sweep
from tests.core.small_puzzles import numberings, placements, random_queens_problem, random_tour_problem


@pytest.mark.parametrize(
    ("problem", "published"),
    [
        (Queens(12), 14_200),
        (Queens(Board.torus(11)), 88),
        (Queens(11, piece=QUEEN | KNIGHT), 44),
        (Queens(10, piece=ROOK), math.factorial(10)),
        (Queens(8, piece=KING, number=16), 281_571),
        (Queens(4, piece=KNIGHT, number="max"), 6),
        (KnightTour(6, closed=True, symmetry="half-turn"), 78),
        (KnightTour(6, closed=True, symmetry="quarter-turn"), 10),
    ],
    ids=repr,
)
def test_published_counts(problem, published):
    assert count(problem) == published


@pytest.mark.parametrize(
    ("problem", "published"),
    [
        (Queens(11), 341),
        (KnightTour(6, closed=True), 1_245),
        (KnightTour(Board.rectangle(3, 20), closed=True), 362_192),
    ],
    ids=repr,
)
def test_published_counts_up_to_symmetry(problem, published):
    assert count(problem, up_to_symmetry=True) == published


def test_counts_of_placements_are_exact_past_64_bits():
    """Kings in a row are a choice of the gaps between them."""
    assert count(Queens(Board.rectangle(1, 150), piece=KING, number=40)) == math.comb(111, 40)


def test_placements_and_their_classes_agree_with_brute_force():
    for problem in map(random_queens_problem, range(24)):
        every, symmetries = placements(problem), problem.symmetries()
        classes = {frozenset(frozenset(map(image, cells)) for image in symmetries) for cells in every}
        assert (count(problem), count(problem, up_to_symmetry=True)) == (len(every), len(classes)), problem


def test_tours_and_their_classes_agree_with_brute_force():
    for problem in map(random_tour_problem, range(14)):
        tours, symmetries = [Tour(path, problem.closed) for path in numberings(problem)], problem.symmetries()
        assert count(problem) == len(set(map(problem.identity, tours))), repr(problem)
        classes = {frozenset(problem.identity(tour, image) for image in symmetries) for tour in tours}
        assert count(problem, up_to_symmetry=True) == len(classes), repr(problem)


@pytest.mark.parametrize("turn", [1, 2, 3])
def test_rotations_of_any_order_and_with_few_orbits(turn):
    """Each count is checked by trying all 60 cycles of the complete graph on six nodes."""
    graph, image = nx.complete_graph(6), (np.arange(6) + turn) % 6
    cycles = [{*map(frozenset, nx.utils.pairwise(cycle, cyclic=True))} for cycle in nx.simple_cycles(graph)]
    kept = [cycle for cycle in cycles if len(cycle) == 6 and {frozenset(image[[*e]]) for e in cycle} == cycle]
    assert sum(part.count() for part in quotients(Adjacency.from_edges(6, list(graph.edges)), image)) == len(
        kept
    )


def test_a_sweep_stays_within_its_memory(monkeypatch):
    def peak():
        tracemalloc.start()
        try:
            assert count(Queens(9, number=6)) == 312_956
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    roomy = peak()
    monkeypatch.setattr(sweep, "MEMORY", 10_000)
    monkeypatch.setattr(sweep, "BATCH", 5_000)
    assert peak() < roomy / 4


def test_the_solver_counts_what_the_sweep_is_too_slow_for(monkeypatch):
    monkeypatch.setattr(sweep, "WORK_PER_SECOND", 1)
    assert (count(Queens(6)), count(Queens(6), up_to_symmetry=True)) == (4, 1)


def test_a_count_keeps_the_time_limit():
    with pytest.raises(TimeLimitExceeded):
        count(Queens(30), time_limit=0.05)
