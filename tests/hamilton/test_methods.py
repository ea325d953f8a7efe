"""The same tests for every method that decides whether a graph has a Hamiltonian cycle."""

import gc
import os
import signal
import threading
import time

import networkx as nx
import pytest

from cpknight import TimeLimitExceeded
from cpknight.hamilton.elimination import parts
from cpknight.hamilton.elimination import search as elimination
from cpknight.tours.engines.hard_graphs import (
    ByPieces,
    CheapElimination,
    KernelCircuit,
    KernelCuts,
    PlainCuts,
    PlainElimination,
)
from tests.hamilton.graphs import (
    HARD_GRAPHS,
    brute_force_count,
    cycle_by,
    flower_snark,
    is_cycle,
    knight,
    numbered,
    small_graph,
)

CUTS, ELIMINATION = PlainCuts(), PlainElimination()
METHODS = [pytest.param(engine, id=engine.name) for engine in (CUTS, ELIMINATION, HARD_GRAPHS)]


@pytest.mark.parametrize("engine", [KernelCuts(), KernelCircuit()], ids=lambda engine: engine.name)
def test_a_kernel_that_is_shrunk_only_a_little_agrees_with_brute_force(engine, monkeypatch):
    """With the usual limits, shrinking would leave nothing of a small graph."""
    for seed in range(80):
        monkeypatch.setattr(elimination, "SMALL_JOIN", [2, 4, 8, 16, 40][seed % 5])
        monkeypatch.setattr(parts, "ROWS_PER_COLUMN", [0, 5, 1000][seed % 3])
        graph = small_graph(seed)
        cycle = cycle_by(
            ByPieces(engine, CheapElimination(shrunk=True)), graph, seed=seed, workers=1 + seed % 2
        )
        assert is_cycle(graph, cycle) if brute_force_count(graph) else cycle is None, seed


@pytest.mark.parametrize("method", METHODS)
def test_agrees_with_brute_force(method):
    for seed in range(80):
        graph = small_graph(seed)
        cycle = cycle_by(method, graph, seed=seed, workers=1)
        assert is_cycle(graph, cycle) if brute_force_count(graph) else cycle is None, seed


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "graph",
    [
        nx.empty_graph(3),
        nx.path_graph(4),
        nx.disjoint_union(nx.complete_graph(4), nx.cycle_graph(3)),
        nx.disjoint_union(nx.complete_graph(18), nx.complete_graph(4)),
        nx.windmill_graph(2, 4),
        nx.petersen_graph(),
        flower_snark(7),
        knight(4, 8),
    ],
    ids=str,
)
def test_proves_that_there_is_no_cycle(method, graph):
    assert cycle_by(method, numbered(graph)) is None


@pytest.mark.parametrize("method", METHODS)
def test_the_same_seed_gives_the_same_cycle(method):
    graph = numbered(knight(6, 6) if method is ELIMINATION else knight(10, 10))
    first, second = (cycle_by(method, graph, seed=3, workers=1) for _ in range(2))
    assert first == second
    assert is_cycle(graph, first)


def endless(method):
    """A graph that keeps the method busy for much longer than a test waits."""
    return numbered(
        flower_snark(301) if method is CUTS else knight(6, 600) if method is ELIMINATION else knight(4, 3000)
    )


@pytest.mark.parametrize("method", METHODS)
def test_stops_at_the_time_limit(method):
    graph, threads = endless(method), threading.active_count()
    started = time.perf_counter()
    with pytest.raises(TimeLimitExceeded):
        cycle_by(method, graph, time_limit=0.3)
    assert time.perf_counter() - started < 2
    assert threading.active_count() <= threads


@pytest.fixture
def without_collector_callbacks():
    """Hypothesis installs one, and Python drops a KeyboardInterrupt that is raised inside it."""
    callbacks, gc.callbacks[:] = gc.callbacks[:], []
    yield
    gc.callbacks[:] = callbacks


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize("method", METHODS)
def test_ctrl_c_is_a_keyboard_interrupt(method, without_collector_callbacks):
    graph, started = endless(method), time.perf_counter()
    timer = threading.Timer(0.4, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            cycle_by(method, graph, time_limit=20)
    finally:
        timer.cancel()
    assert time.perf_counter() - started < 3
