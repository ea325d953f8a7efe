"""Which engine answers a hard graph."""

import subprocess
import sys
import threading
from pathlib import Path

import networkx as nx
import pytest

import cpknight as ck
from cpknight.core.outcomes import Found, GaveUp
from cpknight.core.race import favoured, race, run_to_end
from cpknight.hamilton.elimination import parts
from tests.hamilton.graphs import HARD_GRAPHS, flower_snark, is_cycle, knight, numbered, outcome_of, spliced

WIDE = numbered(nx.random_regular_graph(4, 120, seed=1))


def answer(graph, **options):
    outcome = outcome_of(HARD_GRAPHS, graph, time_limit=60, **options)
    assert not isinstance(outcome, Found) or is_cycle(graph, outcome.answer.tolist())
    return outcome.method, isinstance(outcome, Found)


def test_a_narrow_graph_is_eliminated():
    assert answer(numbered(flower_snark(31))) == ("elimination", False)


def test_a_wide_graph_goes_to_cuts():
    assert answer(WIDE, workers=1) == ("cuts", True)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_proof_by_counting_goes_to_cpsat(workers):
    """Clauses are hopeless at seeing that 16 nodes cannot alternate with 17."""
    threads = threading.active_count()
    assert answer(numbered(nx.complete_bipartite_graph(16, 17)), workers=workers) == ("cpsat", False)
    assert threading.active_count() <= threads + 1  # CP-SAT's thread may be on its last line.


def test_a_graph_too_large_for_parts_goes_to_cpsat(monkeypatch):
    monkeypatch.setattr(parts, "MAX_EDGES", 10)
    assert answer(numbered(knight(6, 6))) == ("cpsat", True)


def test_a_race_favours_the_least_work_and_closes_the_losers():
    closed = []

    def search(name, step, steps):
        try:
            yield from [step] * steps
            if name == "wide":
                raise GaveUp
            return [0, 1, 2]
        finally:
            closed.append(name)

    searches = {
        name: search(name, *pace) for name, *pace in [("slow", 5, 2), ("wide", 1, 1), ("quick", 1, 4)]
    }
    assert race(searches) == ("quick", [0, 1, 2])
    assert closed == ["wide", "quick", "slow"]


def test_an_easy_graph_does_not_load_cpsat():
    script = """
import sys
import cpknight as ck
from tests.hamilton.graphs import flower_snark
assert ck.solve(ck.HamiltonianCycle(flower_snark(15))).strategy == "elimination"
assert "ortools" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])


def test_a_favoured_search_gets_more_turns_for_a_while():
    def search():
        yield from [1.0] * 4
        return "answer"

    assert list(favoured(2.5, 4, search())) == [0.25, 0.25, 1, 1]
    assert run_to_end(favoured(2.5, 4, search())) == "answer"


def test_each_piece_goes_to_the_method_that_suits_it():
    wide = nx.random_regular_graph(4, 120, seed=1)
    assert answer(numbered(spliced(wide, flower_snark(8))), workers=1) == ("cuts", True)
    assert answer(numbered(spliced(wide, flower_snark(9))), workers=1) == ("elimination", False)


def test_no_method_is_named_when_a_later_piece_runs_out_of_time():
    result = ck.solve(ck.HamiltonianCycle(spliced(flower_snark(4001), nx.complete_graph(4))), time_limit=0.7)
    assert (result.status, result.strategy, result.timed_out) == ("unknown", "auto", True)
