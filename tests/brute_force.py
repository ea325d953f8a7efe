"""Slow, plain answers to test against. They share no search code with the package."""

from itertools import combinations, pairwise

import networkx as nx

import cpknight as ck


def simple_paths(graph, start=None):
    neighbours = {node: list(graph[node]) for node in graph}
    paths = [(node,) for node in graph if start is None or node == start]
    while paths:
        path = paths.pop()
        yield path
        paths += [(*path, node) for node in neighbours[path[-1]] if node not in path]


def moves(nodes, closed):
    return list(pairwise((*nodes, nodes[0]) if closed else nodes))


def drawing(nodes, closed, directed):
    """What makes two tours the same."""
    return frozenset(map(tuple if directed else frozenset, moves(nodes, closed))) or nodes


def tour_sequences(graph, *, closed, start=None, end=None, visits_all=True):
    """Every sequence of nodes that is a tour."""
    shortest_cycle = 2 if graph.is_directed() else 3
    return [
        path
        for path in simple_paths(graph, start)
        if (len(path) == len(graph) or not visits_all)
        and (end is None or path[-1] == end)
        and (not closed or (len(path) >= shortest_cycle and graph.has_edge(path[-1], path[0])))
    ]


def tours(problem):
    """Every tour of a problem, keyed by its edges."""
    graph, closed, directed = problem.graph, problem.closed, problem.graph.is_directed()
    required = set(map(tuple if directed else frozenset, problem.required))
    ends = {"start": problem.start, "end": problem.end}
    sequences = tour_sequences(graph, closed=closed, visits_all=problem.visits_all, **ends)
    found = {drawing(nodes, closed, directed): nodes for nodes in sequences}
    return {edges: ck.Tour(nodes, closed) for edges, nodes in found.items() if required <= set(edges)}


def independent_sets(attacks):
    """Every set of cells of which no two attack each other."""
    found = [frozenset()]
    for cell in attacks:
        found += [cells | {cell} for cells in found if cells.isdisjoint(attacks[cell])]
    return found


def placements(problem):
    """Every placement, or every largest one, from the board's graph of moves."""
    attacks = nx.Graph(problem.board.graph(problem.piece))
    attacks.remove_nodes_from(problem.blocked)
    groups = [group for group in independent_sets(attacks) if group.issuperset(problem.placed)]
    number = max(map(len, groups), default=None) if problem.number == "max" else problem.number
    return {group for group in groups if len(group) == number}


def best(candidates, score, choose=min):
    """The best score, and the candidates that have it."""
    top = choose(map(score, candidates), default=None)
    return top, [candidate for candidate in candidates if score(candidate) == top]


def meeting_costs(problem):
    """The cost of each point that every piece can reach, from distances between all pairs."""
    place = problem.board_or_graph
    graphs = [place if problem.board is None else place.graph(piece) for piece in problem.pieces]
    tables = {graph: nx.floyd_warshall(graph, weight=problem.weight or "absent") for graph in set(graphs)}
    combine = sum if problem.objective == "total" else max
    pieces = list(zip(graphs, problem.starts, strict=True))
    costs = {node: round(combine(tables[graph][start][node] for graph, start in pieces), 9) for node in place}
    return {node: cost for node, cost in costs.items() if cost < float("inf")}


def meeting_points(problem):
    """The least cost and the points that have it."""
    costs = meeting_costs(problem)
    least, points = best(costs, costs.get)
    return least, set(points)


def has_attack(cells):
    """For queens on a plain board."""
    return any(a == c or b == d or abs(a - c) == abs(b - d) for (a, b), (c, d) in combinations(cells, 2))
