"""Small random problems of every kind, each from a seeded `random.Random`."""

import networkx as nx

import cpknight as ck

WAZIR = ck.Piece.leaper(0, 1)


class Shifted(ck.Board):
    """A user's own surface: columns wrap, and each lap comes back one row lower."""

    def step(self, cell, offset):
        laps, col = divmod(cell[1] + offset[1], self.shape[1])
        return cell[0] + offset[0] + laps, col


def board(random, most_cells):
    glued = [ck.Board.cylinder, ck.Board.torus, ck.Board.mobius, ck.Board.klein, Shifted.rectangle]
    sides = random.randint(1, 5), random.randint(2, 6)
    whole = random.choice(
        [ck.Board.rectangle(*sides)] * 4
        + [random.choice(glued)(*sides)] * 3
        + [ck.Board.hexagon(random.randint(1, 3)), ck.Board.box(2, 3, random.randint(1, 3))]
    )
    holes = max(len(whole) - most_cells, min(random.choice([0, 0, 1, 2]), len(whole) - 1))
    return whole.without(random.sample(list(whole), holes))


def graph(random, most_nodes, weights=(1,)):
    size, density = random.randint(1, most_nodes), random.uniform(0.25, 0.6)
    labels = random.sample([0, 1, 2, "a", "b", "c", "1", (0, 1), (1, 0), 2.5, -1, "z", 7, 8], size)
    result = random.choice([nx.Graph, nx.Graph, nx.DiGraph])()
    result.add_nodes_from(labels)
    two_sided = random.random() < 0.35
    for i, u in enumerate(labels):
        for j, v in enumerate(labels[: size if result.is_directed() else i]):
            if random.random() < density + 0.2 * two_sided and (not two_sided or (i + j) % 2):
                result.add_edge(u, v, weight=random.choice(weights))
    return result


def _ends(random, nodes):
    start, end = [*random.sample(list(nodes), min(2, len(nodes))), None][:2]
    return (start if random.random() < 0.4 else None), (end if random.random() < 0.3 else None)


def tour(random):
    if random.random() < 0.4:
        piece = random.choice([ck.KNIGHT, ck.KNIGHT, WAZIR, WAZIR | ck.Piece.leaper(2, 2)])
        cells = board(random, 14)
        while cells.graph(piece).number_of_edges() > 22:
            cells = cells.without([random.choice(list(cells))])
        start, end = _ends(random, cells)
        return ck.KnightTour(cells, closed=random.random() < 0.5, start=start, end=end, piece=piece)
    return graph_tour(random, graph(random, 8))


def tour_past_the_quick_checks(random):
    """A sparse graph in which every node has enough neighbours, so that only a search can tell."""
    size, directed = random.randint(7, 11), random.random() < 0.3
    moves = nx.empty_graph(size, nx.DiGraph if directed else nx.Graph)
    for view in (moves.succ, moves.pred) if directed else (moves.adj,):
        for node in moves:
            while len(view[node]) < 2:
                other = random.choice([other for other in moves if other != node])
                moves.add_edge(*((other, node) if directed and view is not moves.succ else (node, other)))
    return graph_tour(random, moves)


def graph_tour(random, moves, weight=None):
    start, end = _ends(random, moves)
    edges = [(u, v) for u, v in moves.edges if u != v]
    required = random.sample(edges, min(len(edges), random.choice([0, 0, 0, 1, 2, 3])))
    if random.random() < 0.5:
        return ck.HamiltonianCycle(moves, start=start, required=required, weight=weight)
    return ck.HamiltonianPath(moves, start=start, end=end, required=required, weight=weight)


def best_tour(random):
    if random.random() < 0.5:
        weights = random.choice([range(-3, 9), [0.1, 0.2, 0.3, 1.5], [0, 1]])
        return graph_tour(random, graph(random, 7, weights), "weight")
    place = random.choice([graph(random, 7), board(random, 8)])
    return random.choice([ck.LongestPath, ck.LongestCycle])(place, start=_ends(random, place)[0])


def queens(random, numbers=(None, None, 0, 1, 2, 3, 4)):
    cells = board(random, 16)
    piece = random.choice(
        [ck.QUEEN] * 4 + [ck.ROOK, ck.KING, ck.QUEEN | ck.KNIGHT, ck.Piece.rider(1, 2) | ck.ROOK]
    )
    number = random.choice(numbers)
    special = random.sample(list(cells), min(len(cells), random.randint(0, 4)))
    room = 2 if number == "max" else min(cells.shape) if number is None else number
    placed = special[: min(room, random.randint(0, 2))]
    return ck.Queens(cells, number=number, placed=placed, blocked=special[len(placed) :], piece=piece)


def meeting(random):
    count, objective = random.randint(1, 3), random.choice(["total", "total", "longest"])
    if random.random() < 0.5:
        cells = board(random, 20)
        pieces = random.choices([ck.KNIGHT, ck.KNIGHT, ck.BISHOP, WAZIR], k=count)
        return ck.Meeting(cells, random.choices(list(cells), k=count), piece=pieces, objective=objective)
    roads = graph(random, 9, random.choice([range(5), [0.1, 0.2, 0.3]]))
    weight = random.choice([None, "weight"])
    return ck.Meeting(roads, random.choices(list(roads), k=count), weight=weight, objective=objective)
