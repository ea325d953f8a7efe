"""Graphs for the tests of the hard-graph methods, and a brute force to judge the answers by."""

import random
from functools import cache
from itertools import pairwise, product

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay

from cpknight import Board, HamiltonianCycle, Options
from cpknight.core.outcomes import Refuted
from cpknight.solving.driver import decided
from cpknight.tours.circuit import Circuit
from cpknight.tours.engines.hard_graphs import ByPieces
from cpknight.tours.policy import FIRST_TOUR

PORTS = [0, 2, 8, 9]
HARD_GRAPHS = next(row for row in FIRST_TOUR.plans if isinstance(row, ByPieces))


def outcome_of(engine, graph, **settings):
    """What an engine makes of a Hamiltonian cycle in a numbered graph."""
    options = Options(**settings).running()
    with options.clock.in_force():
        return decided(engine, Circuit(graph), options)


def cycle_by(engine, graph, **settings):
    """None if there is proved to be none."""
    outcome = outcome_of(engine, graph, **settings)
    return None if isinstance(outcome, Refuted) else outcome.answer.tolist()


def numbered(graph, seed=0):
    """The graph as the methods take it, with its nodes in a random order."""
    shuffled = nx.Graph()
    shuffled.add_nodes_from(random.Random(seed).sample(list(graph), len(graph)))
    shuffled.add_edges_from(graph.edges)
    return HamiltonianCycle(shuffled).as_circuit.graph


def knight(rows, cols):
    return Board.rectangle(rows, cols).graph()


def with_hub(graph):
    """A graph whose cycles are the Hamiltonian paths of `graph`."""
    return nx.compose(graph, nx.Graph(("hub", node) for node in graph))


def flower_snark(petals):
    """It has no Hamiltonian cycle when `petals` is odd."""
    graph = nx.Graph()
    nx.add_cycle(graph, [("inner", petal) for petal in range(petals)])
    nx.add_cycle(graph, [(side, petal) for side in ("left", "right") for petal in range(petals)])
    graph.add_edges_from(
        (petal, (side, petal)) for petal in range(petals) for side in ("inner", "left", "right")
    )
    return graph


def generalised_petersen(size, step):
    """With a step of 2, it has no Hamiltonian cycle when `size` is 5 modulo 6."""
    graph = nx.cycle_graph(size)
    graph.add_edges_from((node, size + node) for node in range(size))
    graph.add_edges_from((size + node, size + (node + step) % size) for node in range(size))
    return graph


def spliced(one, other, rng=None):
    """Two graphs that have swapped an end of one edge each, so that those two edges are a cut."""
    rng = rng or random.Random(0)
    graph = nx.disjoint_union(one, other)
    a, b = rng.choice([edge for edge in graph.edges if edge[0] < len(one)])
    c, d = rng.choice([edge for edge in graph.edges if edge[0] >= len(one)])
    graph.remove_edges_from([(a, b), (c, d)])
    graph.add_edges_from([(a, c), (b, d)])
    return graph


def wired(count, seed, copies=1):
    """Petersen graphs with two random wires at each port, in copies that a turn maps to each other.

    A chain in each gadget has a length of its own, so the turn is no automorphism of the graph.
    """
    rng = random.Random(seed)
    graph = nx.Graph()
    for number, gadget in enumerate(product(range(count), range(copies))):
        for u, v in nx.petersen_graph().edges:
            length = 1 + number if (u, v) == (3, 4) else 0
            nx.add_path(graph, [(*gadget, u), *((*gadget, u, v, n) for n in range(length)), (*gadget, v)])
    ports = rng.sample(list(product(range(count), PORTS)), count * len(PORTS))
    for (one, u), (other, v) in pairwise([*ports, ports[0]]):
        turn = rng.randrange(copies)
        graph.add_edges_from(((one, c, u), (other, (c + turn) % copies, v)) for c in range(copies))
    return graph


def small_graph(seed):
    """Sparse or dense, regular or not, and sometimes with the hubs and chains that reductions add."""
    rng = random.Random(seed)
    match seed % 4:
        case 0:
            graph = nx.gnp_random_graph(rng.randint(3, 9), rng.uniform(0.3, 0.9), seed)
        case 1:
            graph = nx.random_regular_graph(3, 2 * rng.randint(2, 9), seed)
            graph.remove_edges_from(rng.sample(list(graph.edges), rng.randint(0, 3)))
        case 2:
            graph = with_hub(nx.gnm_random_graph(size := rng.randint(4, 11), size + rng.randint(0, 6), seed))
        case _:
            graph = nx.random_regular_graph(4, rng.randint(5, 10), seed)
            for u, v in rng.sample(list(graph.edges), rng.randint(1, 6)):
                graph.remove_edge(u, v)
                nx.add_path(graph, [u, (u, v), v])
    return numbered(graph, seed)


def brute_force_count(graph):
    neighbours = graph.lists()

    @cache
    def completions(node, visited):
        if visited.bit_count() == len(graph):
            return int(0 in neighbours[node])
        return sum(completions(to, visited | 1 << to) for to in neighbours[node] if not visited >> to & 1)

    return completions(0, 1) // 2


def is_cycle(graph, order):
    neighbours = graph.lists()
    return sorted(order) == list(range(len(graph))) and all(
        order[step - 1] in neighbours[node] for step, node in enumerate(order)
    )


def one_way_triangulation(size, seed):
    """The arcs of a random planar triangulation, of which one in twenty is missing."""
    graph = nx.DiGraph()
    for triangle in Delaunay(np.random.default_rng(seed).random((size, 2))).simplices.tolist():
        nx.add_cycle(graph, triangle)
        nx.add_cycle(graph, triangle[::-1])
    graph.remove_edges_from(random.Random(seed).sample(list(graph.edges), graph.size() // 20))
    return graph
