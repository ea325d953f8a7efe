"""Slow, plain answers to test against. They share no search code with the package."""

from itertools import combinations

import networkx as nx

import cpknight as ck


def tours(problem):
    """Every tour of a problem, keyed by its edges."""
    graph, found = problem.graph, {}
    neighbours = {node: list(graph[node]) for node in graph}
    pair = tuple if graph.is_directed() else frozenset
    required = set(map(pair, problem.required))
    may_skip = isinstance(problem, ck.LongestPath | ck.LongestCycle)

    def extend(path):
        closes = len(path) >= (2 if graph.is_directed() else 3) and path[0] in neighbours[path[-1]]
        is_whole = may_skip or len(path) == len(graph)
        if is_whole and problem.end in (None, path[-1]) and (closes or not problem.closed):
            moves = zip(path, path[1:] + path[:1] * problem.closed, strict=False)
            if required <= (edges := frozenset(map(pair, moves))):
                found[edges or tuple(path)] = ck.Tour(path, problem.closed)
        for node in neighbours[path[-1]]:
            if node not in path:
                extend([*path, node])

    for start in graph if problem.start is None else [problem.start]:
        extend([start])
    return found


def placements(problem):
    """Every placement, or every largest one, from the board's graph of moves."""
    attacks = problem.board.graph(problem.piece)
    free = [cell for cell in problem.board if cell not in problem.blocked]
    peace = nx.complement(attacks.subgraph(free))
    groups = list(map(frozenset, [[], *nx.enumerate_all_cliques(peace)]))
    groups = [group for group in groups if group.issuperset(problem.placed)]
    number = max(map(len, groups), default=None) if problem.number == "max" else problem.number
    return {group for group in groups if len(group) == number}


def meeting_points(problem):
    """The least cost and the points that have it, from distances between all pairs."""
    place = problem.board_or_graph
    graphs = [place if problem.board is None else place.graph(piece) for piece in problem.pieces]
    tables = {graph: nx.floyd_warshall(graph, weight=problem.weight or "absent") for graph in set(graphs)}
    combine = sum if problem.objective == "total" else max
    pieces = list(zip(graphs, problem.starts, strict=True))
    costs = {node: round(combine(tables[graph][start][node] for graph, start in pieces), 9) for node in place}
    least = min(costs.values())
    return (
        (None, set()) if least == float("inf") else (least, {node for node in costs if costs[node] == least})
    )


def has_attack(cells):
    """For queens on a plain board."""
    return any(a == c or b == d or abs(a - c) == abs(b - d) for (a, b), (c, d) in combinations(cells, 2))
