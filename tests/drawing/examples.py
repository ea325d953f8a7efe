"""Results made without a solver, so that these tests depend on nothing but the drawing."""

import random

from cpknight import Board, Rendezvous, Result, Tour

MARKUP = '</script><img src=x onerror="window.broken=1">&amp;\x00\x1b[31m'


class Mirrors(Board):
    """A user's surface, on which a move bounces off the left and right edges."""

    def step(self, cell, offset):
        col, columns = cell[1] + offset[1], self.shape[1]
        return super().step((cell[0], min(max(col, -1 - col), 2 * columns - 1 - col)), (offset[0], 0))


def solved(problem, solution, **fields):
    problem.verify(solution)
    status = "optimal" if problem.has_objective else "feasible"
    objective = problem.objective_of(solution)
    return Result(status=status, problem=problem, solution=solution, objective=objective, **fields)


def refuted(problem, kind, **entries):
    certificate = {"kind": kind, **entries}
    problem.verify(certificate)
    return Result(status="infeasible", problem=problem, certificate=certificate, reason="there is a proof")


def walk(problem, seed=0):
    """Warnsdorff's rule, until it is stuck."""
    network, rng = problem.network, random.Random(seed)
    neighbours = network.adjacency.lists()
    path = [0 if problem.start is None else network.index(problem.start)]
    seen = set(path)
    while options := [node for node in neighbours[path[-1]] if node not in seen]:
        path.append(min(options, key=lambda node: (len(set(neighbours[node]) - seen), rng.random())))
        seen.add(path[-1])
    return path


def toured(problem, **fields):
    for seed in range(1000):
        path = walk(problem, seed)
        closes = path[0] in problem.network.adjacency.neighbours(path[-1])
        if len(path) == problem.size and (closes or not problem.closed):
            return solved(problem, Tour(problem.network.labels(path), problem.closed), **fields)
    raise LookupError(f"no walk completes the {problem.description}")


def stuck(problem):
    partial = Tour(problem.network.labels(walk(problem)))
    stats = {"visited": len(partial.nodes)}
    return Result(
        status="unknown", problem=problem, partial=partial, reason="the walk got stuck", stats=stats
    )


def met(problem, point):
    import networkx as nx

    graph = problem.board_or_graph if problem.board is None else problem.board.graph()
    routes = [nx.shortest_path(graph, start, point, problem.weight) for start in problem.starts]
    return solved(problem, Rendezvous(point, routes))
