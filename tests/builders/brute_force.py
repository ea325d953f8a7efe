"""Answers by trying everything, with no code from the builders."""

import random
from itertools import pairwise

import networkx as nx

import cpknight as ck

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


def simple_paths(graph, start=None):
    paths = [(node,) for node in graph if start is None or node == start]
    while paths:
        path = paths.pop()
        yield path
        paths += [(*path, node) for node in graph[path[-1]] if node not in path]


def moves(nodes, closed):
    return list(pairwise((*nodes, nodes[0]) if closed else nodes))


def drawing(nodes, closed, directed):
    """What makes two tours the same."""
    return frozenset(map(tuple if directed else frozenset, moves(nodes, closed))) or nodes


def tours(graph, *, closed, start=None, end=None, visits_all=True):
    """Every sequence of nodes that is a tour."""
    shortest_cycle = 2 if graph.is_directed() else 3
    return [
        path
        for path in simple_paths(graph, start)
        if (len(path) == len(graph) or not visits_all)
        and (end is None or path[-1] == end)
        and (not closed or (len(path) >= shortest_cycle and graph.has_edge(path[-1], path[0])))
    ]


def placements(attacks):
    """Every set of cells of which no two attack each other."""
    found = [frozenset()]
    for cell in attacks:
        found += [cells | {cell} for cells in found if cells.isdisjoint(attacks[cell])]
    return found


def best(candidates, score, choose=min):
    """The best score, and the candidates that have it."""
    top = choose(map(score, candidates), default=None)
    return top, [candidate for candidate in candidates if score(candidate) == top]
