"""What is added to every weight changes no choice."""

import random

import networkx as nx
import numpy as np
import pytest

import cpknight as ck


@pytest.mark.parametrize("kind", [ck.HamiltonianCycle, ck.HamiltonianPath])
@pytest.mark.parametrize(
    ("strategy", "size", "directed"), [("auto", 50, 0), ("auto", 30, 1), ("cpsat", 18, 0)]
)
@pytest.mark.parametrize("extra", [10**9, -(10**12)])
def test_a_constant_on_every_weight_does_not_stall_the_proof(kind, strategy, size, directed, extra):
    rng = np.random.default_rng(size)
    matrix = rng.integers(1, 500, (size, size))
    matrix = matrix if directed else matrix + matrix.T
    plain, dear = (ck.solve(kind.from_matrix(matrix + each), strategy, time_limit=30) for each in (0, extra))
    assert (dear.status, dear.objective) == ("optimal", plain.objective + extra * len(plain.solution.moves()))


def test_a_window_of_a_cycle_that_may_skip_nodes_is_a_valid_model():
    graph, rng = nx.grid_2d_graph(24, 24), random.Random(1)
    nx.set_edge_attributes(graph, {edge: rng.randint(1, 9) for edge in graph.edges}, "w")
    problem = ck.SimpleCycle(graph, through=[(0, 0), (23, 23)], weight="w")
    assert ck.solve(problem, time_limit=3).status.has_solution


def test_the_heaviest_path_takes_the_heaviest_of_parallel_edges():
    graph = nx.MultiGraph([(0, 1, {"w": 1}), (0, 1, {"w": 5}), (0, 1, {"w": 3}), (1, 2, {"w": 1})])
    assert ck.solve(ck.LongestPath(graph, weight="w")).objective == 6


@pytest.mark.parametrize(("weight", "fits"), [(9.87654321, True), (10**9, False)])
def test_a_tsp_file_has_no_weight_beyond_32_bits(weight, fits, tmp_path):
    ring = nx.cycle_graph(2_200 if fits else 5)
    nx.set_edge_attributes(ring, weight, "w")
    problem, file = ck.HamiltonianCycle(ring, weight="w"), tmp_path / "ring.tsp"
    if fits:
        ck.save(problem, file)
        assert max(map(int, file.read_text().splitlines()[20].split())) < 2**31
    else:
        with pytest.raises(ck.InputError, match="2,147,483,647"):
            ck.save(problem, file)
