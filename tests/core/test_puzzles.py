"""A puzzle is fair if it has one answer and needs every clue. Other methods than the maker's judge that."""

import dataclasses

import networkx as nx
import pytest

import cpknight as ck
from cpknight import KING, KnightTour, Queens, count, make_puzzle
from tests.core.small_puzzles import keeps, numberings, placements, random_queens_problem, random_tour_problem


def test_tours_with_any_rules_make_fair_puzzles():
    for seed in range(200, 212):
        problem = random_tour_problem(seed)
        if not (paths := numberings(problem)):
            continue
        puzzle = make_puzzle(problem, seed=seed)
        assert dataclasses.replace(problem, clues=puzzle.clues) == puzzle
        assert problem.clues.items() <= puzzle.clues.items()
        assert sum(keeps(path, puzzle.clues) for path in paths) == 1, repr(problem)
        for cell, step in puzzle.clues.items() - problem.clues.items():
            others = {other: number for other, number in puzzle.clues.items() if other != cell}
            is_anchor = problem.closed and step == 1 and problem.start is None
            assert is_anchor or sum(keeps(path, others) for path in paths) > 1, repr(problem)


def test_any_pieces_make_fair_puzzles():
    for seed in range(20):
        problem = random_queens_problem(seed)
        if not (every := placements(problem)):
            continue
        placed = set(make_puzzle(problem, seed=seed).placed)
        assert placed >= set(problem.placed)
        assert sum(placed <= cells for cells in every) == 1, repr(problem)
        for cell in placed - set(problem.placed):
            assert sum(placed - {cell} <= cells for cells in every) > 1, repr(problem)


@pytest.mark.parametrize(
    "problem", [KnightTour(6, closed=True), ck.HamiltonianPath(nx.petersen_graph()), Queens(9)], ids=repr
)
def test_the_whole_model_finds_one_answer(problem):
    assert count(make_puzzle(problem), "cpsat") == 1


def test_the_seed_decides():
    first, again, other = (make_puzzle(KnightTour(4, piece=KING), seed=seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("problem", "error", "words"),
    [
        (Queens(3), ck.InputError, "no solution"),
        (ck.LongestPath(4), ck.InputError, "objective"),
        (ck.SimpleCycle(4), ck.NotApplicable, "takes no clues"),
        (Queens(4).model(), ck.NotApplicable, "more than one solution"),
    ],
)
def test_refusals(problem, error, words):
    with pytest.raises(error, match=words):
        make_puzzle(problem)


def test_the_time_limit():
    with pytest.raises(ck.TimeLimitExceeded):
        make_puzzle(KnightTour(20), time_limit=0.1)
