"""Small tasks of every kind, each with all its solutions by brute force, for the engines to be held to."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import networkx as nx

import cpknight as ck
from tests import brute_force, random_problems
from tests.hamilton import graphs
from tests.random_objectives import Written
from tests.tours import random_rules


@dataclass
class Case:
    subject: object  # A problem or a model.
    costs: dict  # For each solution, its objective, negated if that is to be maximised; or else 0.
    key: Callable  # Turns one of the package's solutions into a key of `costs`.
    solution: Callable  # The way back.

    @property
    def least(self):
        return min(self.costs.values(), default=None)


def of_walks(subject, walks, closed, cost=lambda walk: 0):
    costs = {tuple(walk): cost(walk) for walk in walks}
    return Case(subject, costs, lambda tour: tuple(tour.nodes), lambda walk: ck.Tour(walk, closed))


def every_walk(problem):
    graph, ends = problem.graph, {"start": problem.start, "end": problem.end}
    required = set(map(tuple if graph.is_directed() else frozenset, problem.required))
    return [
        list(walk)
        for walk in brute_force.tour_sequences(
            graph, closed=problem.closed, visits_all=problem.visits_all, **ends
        )
        if required <= set(brute_force.drawing(walk, problem.closed, graph.is_directed()))
    ]


def plain_tour(rng):
    problem = rng.choice([random_problems.tour, random_problems.tour_past_the_quick_checks])(rng)
    return of_walks(problem, every_walk(problem), problem.closed)


def simple_tour(rng):
    graph = random_problems.graph(rng, 7)
    start, end = rng.choices(list(graph), k=2)
    problem = ck.SimplePath(graph, start=start, end=end if end != start else None)
    return of_walks(problem, every_walk(problem), closed=False)


def best_tour(rng):
    problem = random_problems.best_tour(rng)

    def cost(walk):
        moves = brute_force.moves(walk, problem.closed)
        return sum(problem.graph[u][v]["weight"] for u, v in moves) if problem.weight else -len(moves)

    return of_walks(problem, every_walk(problem), problem.closed, cost)


def tour_with_keywords(rng):
    problem, graph, rules = random_rules.keyword_problem(rng)
    walks = random_rules.walks(graph, problem.closed)
    kept = [walk for walk in walks if random_rules.keeps_the_keywords(walk, problem, graph, rules)]
    return of_walks(problem, kept, problem.closed)


def tour_with_constraints(rng):
    problem = random_rules.tour_problem(rng)
    model = problem.model()
    tests = [random_rules.add_a_rule(model, rng)[0] for _ in range(rng.randint(1, 3))]
    kept = [walk for walk in every_walk(problem) if all(test(walk) for test in tests)]
    if rng.random() < 0.7:
        return of_walks(model, kept, problem.closed)
    gains = {arc: rng.randint(1, 5) for arc in rng.sample(list(problem.graph.edges), 3)}
    model.cp.maximize(sum(gain * model.arc(*arc) for arc, gain in gains.items()))

    def cost(walk):
        return -sum(gains.get(arc, 0) for arc in brute_force.moves(walk, problem.closed))

    return of_walks(model, kept, problem.closed, cost)


def tour_with_an_objective(rng):
    written = Written(rng)
    return of_walks(written.model, list(filter(written.keeps, written.walks)), written.closed, written.cost)


def hard_graph(rng):
    """Too large to list each cycle from every start, so a cycle is known by its edges."""
    seed = rng.randrange(1_000)
    graph = rng.choice([graphs.wired(2, seed), nx.random_regular_graph(3, 16, seed)])
    walks = brute_force.tour_sequences(graph, closed=True, start=next(iter(graph)))
    cycles = {brute_force.drawing(walk, True, False): ck.Tour(walk, True) for walk in walks}
    return Case(
        ck.HamiltonianCycle(graph),
        dict.fromkeys(cycles, 0),
        lambda tour: brute_force.drawing(tour.nodes, True, False),
        cycles.get,
    )


def of_placements(subject, placements, cost=lambda cells: 0):
    costs = {cells: cost(cells) for cells in placements}
    return Case(subject, costs, lambda placement: frozenset(placement.cells), ck.Placement)


def queens(rng):
    problem = rng.choice(
        [random_problems.queens(rng)] * 3 + [ck.Queens(6), ck.Queens(ck.Board.torus(rng.randint(4, 5)))]
    )
    return of_placements(problem, brute_force.placements(problem))


def most_queens(rng):
    problem = random_problems.queens(rng, ["max"])
    attacks = nx.Graph(problem.board.graph(problem.piece))
    attacks.remove_nodes_from(problem.blocked)
    groups = [cells for cells in brute_force.independent_sets(attacks) if cells.issuperset(problem.placed)]
    return of_placements(problem, groups, lambda cells: -len(cells))


def queens_with_constraints(rng):
    problem = ck.Queens(rng.randint(4, 6))
    model, (first, second) = problem.model(), rng.sample(range(4), 2)
    model.cp.add(model.column(first) < model.column(second))
    kept = [cells for cells in brute_force.placements(problem) if dict(cells)[first] < dict(cells)[second]]
    if rng.random() < 0.5:
        return of_placements(model, kept)
    model.cp.minimize(model.column(second))
    return of_placements(model, kept, lambda cells: dict(cells)[second])


def meeting(rng):
    problem = rng.choice([random_problems.meeting(rng)] * 5 + [ck.Meeting(12, [(0, 0), (1, 2)])])
    costs = brute_force.meeting_costs(problem)
    return Case(problem, costs, lambda meeting: meeting.point, None)


KINDS = {
    "tours": [
        plain_tour,
        simple_tour,
        best_tour,
        tour_with_keywords,
        tour_with_constraints,
        tour_with_an_objective,
        hard_graph,
    ],
    "queens": [queens, most_queens, queens_with_constraints],
    "meetings": [meeting],
}


@cache
def cases(puzzle, each):
    return [kind(random.Random(seed)) for kind in KINDS[puzzle] for seed in range(each)]
