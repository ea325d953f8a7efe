"""On small random problems, each builder lists just what trying everything finds."""

import random
from collections import Counter
from fractions import Fraction

import networkx as nx
import pytest

import cpknight as ck
from tests import brute_force
from tests.brute_force import best, drawing, moves

SEEDS = range(60)
PIECES = [
    ck.QUEEN,
    ck.QUEEN,
    ck.QUEEN,
    ck.ROOK,
    ck.BISHOP,
    ck.KING,
    ck.QUEEN | ck.KNIGHT,
    ck.Piece.rider(1, 2),
]
SHAPES = [ck.Board.rectangle, ck.Board.cylinder, ck.Board.torus, ck.Board.mobius, ck.Board.klein]


class Spiral(ck.Board):
    """A user's surface, on which each row runs on into the next."""

    def step(self, cell, offset):
        columns = self.shape[1]
        target = divmod((cell[0] + offset[0]) * columns + cell[1] + offset[1], columns)
        return target if target in self else None


def random_graph(rng: random.Random, weights=range(-3, 6)):
    """Up to 6 nodes with mixed labels. It may be directed, and may have loops and isolated nodes."""
    graph = rng.choice([nx.Graph, nx.DiGraph])()
    graph.add_nodes_from(rng.sample([0, 1, "a", "b c", (2, 3), frozenset()], rng.randint(1, 6)))
    density = rng.choice([0.3, 0.5, 0.8])
    pairs = [(u, v) for u in graph for v in graph if rng.random() < density]
    graph.add_edges_from((u, v, {"cost": rng.choice(weights)}) for u, v in pairs)
    return graph


def random_board(rng: random.Random, longest_side=4):
    sides = rng.randint(1, longest_side), rng.randint(2, longest_side)
    others = [ck.Board.hexagon(2), ck.Board.box(2, 2, 3), Spiral.rectangle(*sides)]
    board = rng.choice([shape(*sides) for shape in SHAPES] + others)
    return board.without(rng.sample(list(board), min(rng.choice([0, 0, 1, 3]), len(board) - 1)))


def node_or_none(rng: random.Random, nodes):
    return rng.choice(list(nodes)) if rng.random() < 0.4 else None


def check(model, expected, identity, optimum=None):
    assert Counter(identity(result.solution) for result in model.solutions()) == Counter(set(expected))
    result = model.solve(workers=1)
    assert not result.customised
    if not expected:
        assert (result.status, result.solution, result.objective) == ("infeasible", None, None)
        return
    assert identity(result.solution) in expected
    if optimum is None:
        assert (result.status, result.objective) == ("feasible", None)
    else:
        assert result.status == "optimal"
        assert result.objective == result.bound == pytest.approx(float(optimum), abs=1e-12)


def check_tours(problem, expected, optimum=None):
    def identity(nodes):
        return drawing(nodes, problem.closed, problem.graph.is_directed())

    check(ck.CircuitModel(problem), list(map(identity, expected)), lambda tour: identity(tour.nodes), optimum)


def two_ends(rng, nodes):
    start, end = node_or_none(rng, nodes), node_or_none(rng, nodes)
    return start, None if end == start else end


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_hamiltonian_paths_and_cycles(seed, closed):
    rng = random.Random(seed)
    graph = random_graph(rng, rng.choice([range(-3, 6), [0.1, 0.2, 0.3, -0.4]]))
    start, end = two_ends(rng, graph)
    ends = {"start": start} if closed else {"start": start, "end": end}
    edges = [(u, v) for u, v in graph.edges if u != v]
    required = rng.sample(edges, min(len(edges), rng.choice([0, 0, 1, 2])))
    weight = rng.choice([None, "cost"])

    def uses(nodes, u, v):
        return (u, v) in moves(nodes, closed) or (not graph.is_directed() and (v, u) in moves(nodes, closed))

    def cost(nodes):
        return sum(Fraction(str(graph[u][v]["cost"])) for u, v in moves(nodes, closed))

    tours = brute_force.tour_sequences(graph, closed=closed, **ends)
    tours = [nodes for nodes in tours if all(uses(nodes, *edge) for edge in required)]
    optimum, tours = best(tours, cost) if weight else (None, tours)
    kind = ck.HamiltonianCycle if closed else ck.HamiltonianPath
    check_tours(kind(graph, weight=weight, required=required, **ends), tours, optimum)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("seed", SEEDS[:40])
def test_longest_paths_and_cycles(seed, closed):
    rng = random.Random(seed)
    graph = random_graph(rng)
    start = node_or_none(rng, graph)
    tours = brute_force.tour_sequences(graph, closed=closed, start=start, visits_all=False)
    optimum, tours = best(tours, lambda nodes: len(moves(nodes, closed)), max)
    check_tours((ck.LongestCycle if closed else ck.LongestPath)(graph, start=start), tours, optimum)


@pytest.mark.parametrize("seed", SEEDS)
def test_tours_of_boards(seed):
    rng = random.Random(seed)
    board, piece = random_board(rng, 3), rng.choice([ck.KNIGHT, ck.Piece.leaper(0, 1)])
    board = board.without(list(board)[7:])
    (start, end), closed = two_ends(rng, board), rng.random() < 0.5
    tours = brute_force.tour_sequences(board.graph(piece), closed=closed, start=start, end=end)
    check_tours(ck.KnightTour(board, closed=closed, start=start, end=end, piece=piece), tours)


@pytest.mark.parametrize("seed", SEEDS[:40])
def test_positions_and_arcs_describe_the_tour_in_its_direction(seed):
    rng = random.Random(seed)
    graph = random_graph(rng)
    graph.remove_nodes_from(list(graph)[5:])
    kind = rng.choice([ck.HamiltonianPath, ck.HamiltonianCycle, ck.LongestPath, ck.LongestCycle])
    start = rng.choice(list(graph)) if kind.closed else node_or_none(rng, graph)
    model = ck.CircuitModel(kind(graph, start=start))
    model.track("position", {node: model.position(node) for node in graph})
    model.track("visits", {node: model.visits(node) for node in graph})
    model.track("arc", {(u, v): model.arc(u, v) for u in graph for v in graph})

    results = list(model.solutions())
    tours = brute_force.tour_sequences(graph, closed=kind.closed, start=start, visits_all=kind.visits_all)
    assert Counter(result.solution.nodes for result in results) == Counter(best(tours, len, max)[1])
    for result in results:
        nodes, values = result.solution.nodes, result.values
        assert values["position"] == {node: nodes.index(node) if node in nodes else -1 for node in graph}
        assert values["visits"] == {node: node in nodes for node in graph}
        assert {arc for arc, taken in values["arc"].items() if taken} == set(moves(nodes, kind.closed))


@pytest.mark.parametrize("seed", range(120))
def test_queens_on_every_surface(seed):
    rng = random.Random(seed)
    board, piece = random_board(rng, rng.choice([4, 5])), rng.choice(PIECES)
    board = board.without(list(board)[20:]) if piece not in (ck.QUEEN, ck.ROOK) else board
    squares = rng.sample(list(board), len(board))
    placed, blocked = squares[: rng.choice([0, 0, 0, 1, 2])], squares[2 : rng.choice([2, 3, 5])]
    number = rng.choice(["max", board.shape[0], board.shape[0], rng.randint(0, 3)])
    placed = placed if number == "max" else placed[:number]

    found = brute_force.independent_sets(board.graph(piece))
    found = [cells for cells in found if cells.issuperset(placed) and cells.isdisjoint(blocked)]
    optimum, found = (
        best(found, len, max) if number == "max" else (None, [c for c in found if len(c) == number])
    )
    model = ck.QueensModel(ck.Queens(board, number=number, placed=placed, blocked=blocked, piece=piece))
    check(model, found, lambda placement: frozenset(placement.cells), optimum)

    model.cp.add(model.queen(squares[-1]) == 0)
    if number != "max" and len(found) <= 200:
        assert model.count() == sum(squares[-1] not in cells for cells in found)


@pytest.mark.parametrize("seed", SEEDS)
def test_meetings(seed):
    rng = random.Random(seed)
    size, objective = rng.randint(1, 4), rng.choice(["total", "longest"])
    if seed % 2:
        place, keywords = random_board(rng), {"piece": rng.choices([ck.KNIGHT, ck.KING, ck.BISHOP], k=size)}
        graphs = [place.graph(piece) for piece in keywords["piece"]]
    else:
        place, keywords = random_graph(rng, [0, 0.1, 0.2, 0.3, 2]), {"weight": rng.choice([None, "cost"])}
        graphs = [place] * size
    starts = rng.choices(list(place), k=size)

    def length(u, v, data):
        return Fraction(str(data["cost"])) if keywords.get("weight") else 1

    tables = [
        nx.single_source_bellman_ford_path_length(graph, start, length)
        for graph, start in zip(graphs, starts, strict=True)
    ]
    points = [node for node in place if all(node in table for table in tables)]
    combine = sum if objective == "total" else max
    optimum, points = best(points, lambda node: combine(table[node] for table in tables))
    model = ck.MeetingModel(ck.Meeting(place, starts, objective=objective, **keywords))
    check(model, points, lambda rendezvous: rendezvous.point, optimum)
    for i, table in enumerate(tables):
        distances = {node: model.distance(i, node) for node in place}
        assert distances == pytest.approx(
            {node: float(table[node]) if node in table else None for node in place}
        )
