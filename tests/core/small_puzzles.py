"""Answers by plain enumeration, which shares nothing with the methods under test but the checker."""

import random
from contextlib import suppress
from functools import cache
from itertools import combinations

import networkx as nx

from cpknight import BISHOP, KING, KNIGHT, QUEEN, ROOK, Board, InputError, KnightTour, Piece, Queens, Tour

WAZIR = Piece.leaper(0, 1)
ONE_WAY = Piece.from_offsets([(0, 1), (1, 0), (1, 1), (-1, -1)])
TOURED = [
    (Board.rectangle(3, 4), WAZIR),
    (Board.rectangle(2, 3), KING),
    (Board.rectangle(3, 4), KNIGHT),
    (Board.rectangle(2), KING),
    (Board.rectangle(1, 3), WAZIR),
    (Board.mobius(2, 3), WAZIR),
    (Board.torus(2, 3), ONE_WAY),
    (Board.rectangle(3).without(["b2"]), KING),
    (Board.hexagon(2), WAZIR),
]


@cache
def _paths(board, piece):
    graph = board.graph(piece)
    paths = [(cell,) for cell in board]
    for _ in range(len(board) - 1):
        paths = [(*path, cell) for path in paths for cell in graph[path[-1]] if cell not in path]
    return paths


def numberings(problem):
    """Every tour of a board, from each start and in each direction that the rules allow."""
    paths = (path for path in _paths(problem.board, problem.piece) if problem.start in (None, path[0]))
    return [
        path for path in paths if keeps(path, problem.clues) and problem.accepts(Tour(path, problem.closed))
    ]


def keeps(path, clues):
    return all(path[step - 1] == cell for cell, step in clues.items())


def placements(problem):
    attacks = nx.to_dict_of_lists(problem.board.graph(problem.piece).to_undirected())
    free = [cell for cell in problem.board if cell not in problem.placed + problem.blocked]
    choices = (problem.placed + more for more in combinations(free, problem.number - len(problem.placed)))
    return [
        frozenset(cells) for cells in choices if not any(v in attacks[u] for u, v in combinations(cells, 2))
    ]


def random_tour_problem(seed):
    """Most rules are taken from a real path, so that they often hold together."""
    rng = random.Random(seed)
    board, piece = rng.choice(TOURED)
    path, closed = rng.choice(_paths(board, piece)), rng.random() < 0.5
    steps = sorted(rng.sample(range(len(path)), 3))
    candidates = {
        "start": path[0],
        "end": path[-1],
        "required": [rng.choice(Tour(path).moves())],
        "forbidden": [rng.choice(list(board.graph(piece).edges))],
        "clues": {path[steps[1]]: steps[1] + 1},
        "order": [path[step] for step in steps],
        "symmetry": rng.choice(["half-turn", "half-turn", "quarter-turn"]),
    }
    rules = {name: rule for name, rule in candidates.items() if rng.random() < 0.25}
    with suppress(InputError):
        return KnightTour(board, piece=piece, closed=closed, **rules)
    return random_tour_problem(rng.random())


def random_queens_problem(seed):
    rng = random.Random(seed)
    boards = [
        Board.rectangle(4),
        Board.rectangle(3, 5),
        Board.torus(3, 4),
        Board.klein(3, 4),
        Board.hexagon(2),
    ]
    board = rng.choice([*boards, Board.box(2, 2, 3), Board.rectangle(4).without(["b2", "c3"])])
    placed, blocked = rng.sample(list(board), 2)
    return Queens(
        board,
        piece=rng.choice([QUEEN, ROOK, BISHOP, KING, KNIGHT]),
        number=rng.randint(1, 4),
        placed=[placed] * (rng.random() < 0.3),
        blocked=[blocked] * (rng.random() < 0.3),
    )
