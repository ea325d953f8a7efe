"""Small tours with random rules, as keywords and as constraints, and the same rules in plain Python."""

from itertools import pairwise

import networkx as nx

import cpknight as ck

WAZIR = ck.Piece.leaper(0, 1)
PLACES = [
    (ck.Board.rectangle(3, 4), ck.KNIGHT),
    (ck.Board.rectangle(3, 4), WAZIR),
    (ck.Board.rectangle(4), WAZIR),
    (ck.Board.rectangle(3), WAZIR),
    (ck.Board.rectangle(2, 3), ck.KING),
    (ck.Board.rectangle(2), ck.KING),
    (ck.Board.rectangle(3).without(["b2"]), ck.KING),
    (ck.Board.cylinder(2, 4), WAZIR),
]


def walks(graph, closed, *, may_skip=False):
    """Every tour, in each direction and from each start."""

    def extend(path):
        closes = len(path) >= (2 if graph.is_directed() else 3) and graph.has_edge(path[-1], path[0])
        if (may_skip or len(path) == len(graph)) and (closes or not closed):
            yield path
        for node in graph[path[-1]]:
            if node not in path:
                yield from extend([*path, node])

    return [walk for node in graph for walk in extend([node])]


def arcs_of(walk, closed):
    return frozenset(pairwise(walk + walk[:1] * closed))


def edges_of(walk, closed, graph):
    return frozenset(map(tuple if graph.is_directed() else frozenset, arcs_of(walk, closed)))


def keyword_problem(rng):
    board, piece = rng.choice(PLACES)
    graph, closed, rules = board.graph(piece), rng.random() < 0.5, {}
    example = rng.choice(walks(graph, closed) or [list(board)])
    source = example if rng.random() < 0.7 else rng.sample(example, len(example))
    if closed or rng.random() < 0.3:
        rules["start"] = example[0]
    if rng.random() < 0.2:
        rules["end"] = example[-1]
    for keyword in ("required", "forbidden"):
        rules[keyword] = rng.sample(list(graph.edges), rng.choice([0, 0, 1, 2]))
    steps = sorted(rng.sample(range(len(source)), 3))
    rules |= rng.choice(
        [
            {"clues": {source[step]: step + 1 for step in steps[: rng.randint(1, 3)]}},
            {"order": [source[step] for step in steps]},
            {"symmetry": "half-turn"},
            {"symmetry": "quarter-turn" if board.shape[0] == board.shape[1] else "half-turn"},
            {"symmetry": "half-turn", "clues": {source[steps[0]]: steps[0] + 1}},
        ]
    )
    return ck.KnightTour(board, closed=closed, piece=piece, **rules), graph, rules


def keeps_the_keywords(walk, problem, graph, rules):
    edges, (rows, columns) = edges_of(walk, problem.closed, graph), problem.board.shape
    turn = {
        "half-turn": lambda r, c: (rows - 1 - r, columns - 1 - c),
        "quarter-turn": lambda r, c: (c, rows - 1 - r),
    }
    steps = [walk.index(node) for node in rules.get("order", [])]
    return (
        (rules.get("start", walk[0]), rules.get("end", walk[-1])) == (walk[0], walk[-1])
        and edges.issuperset(map(frozenset, rules["required"]))
        and edges.isdisjoint(map(frozenset, rules["forbidden"]))
        and all(walk[step - 1] == node for node, step in rules.get("clues", {}).items())
        and steps == sorted(steps)
        and (
            "symmetry" not in rules
            or edges == {frozenset(turn[rules["symmetry"]](*c) for c in e) for e in edges}
        )
    )


def tour_problem(rng):
    board, piece = rng.choice(PLACES)
    graph, closed = board.graph(piece), rng.random() < 0.6
    if rng.random() < 0.2:
        graph = nx.gnp_random_graph(6, 0.6, seed=rng.randrange(1000), directed=True)
    start = rng.choice([None, next(iter(graph))])
    if rng.random() < 0.3 and graph.number_of_edges() < 14:
        return ck.SimpleCycle(graph) if closed else ck.SimplePath(graph, start=start)
    return (ck.HamiltonianCycle if closed else ck.HamiltonianPath)(graph, start=start)


def add_a_rule(model, rng):
    """Returns the same rule as a test of a walk, and whether it tells the two directions apart."""
    problem, cp = model.problem, model.cp
    graph, kind = (
        problem.graph,
        rng.choice(["fixed", "sum", "sum", "clause", "helper", "table", "arc", "position"]),
    )
    pairs = rng.sample(list(graph.edges), min(graph.number_of_edges(), rng.randint(2, 5)))
    edges, factors = [model.edge(*pair) for pair in pairs], [rng.choice([1, 1, 2, -1, 40]) for _ in pairs]

    def used(walk):
        arcs = arcs_of(walk, problem.closed)
        return [(u, v) in arcs or (not graph.is_directed() and (v, u) in arcs) for u, v in pairs]

    def total(values):
        return sum(factor * value for factor, value in zip(factors, values, strict=True))

    number = rng.randint(0, 2)
    if kind == "sum":
        relation = rng.choice([lambda x: x <= number, lambda x: x >= number, lambda x: x != number])
        cp.add(relation(total(edges)))
        return lambda walk: relation(total(used(walk))), False
    if kind == "clause":
        cp.add_bool_or(~edges[0], *edges[1:2])
        return lambda walk: not used(walk)[0] or any(used(walk)[1:2]), False
    if kind == "helper":
        amount, either = cp.new_int_var(0, rng.choice([5, 500]), "amount"), cp.new_bool_var("either")
        cp.add(amount == sum(edges))
        cp.add_max_equality(either, edges[:2])
        cp.add(amount != number + 1).only_enforce_if(either)
        return lambda walk: not any(used(walk)[:2]) or sum(used(walk)) != number + 1, False
    if kind == "table":
        cp.add_forbidden_assignments(edges[:2], [[1] * len(edges[:2])])
        return lambda walk: not all(used(walk)[:2]), False
    if kind == "arc":
        cp.add(model.arc(*pairs[0]) == number % 2)
        return lambda walk: (pairs[0] in arcs_of(walk, problem.closed)) == number % 2, True
    if kind == "position" and problem.visits_all and (problem.start is not None or not problem.closed):
        (a, b), step = rng.sample(list(graph), 2), rng.randrange(len(graph))
        relation = rng.choice([lambda x, y: x == step, lambda x, y: x + number < y])
        cp.add(relation(model.position(a), model.position(b)))
        return lambda walk: relation(walk.index(a), walk.index(b)), True
    cp.add(edges[0] == number % 2)
    return lambda walk: used(walk)[0] == number % 2, False


def padded(model):
    """With so many variables that `auto` no longer takes it for a model that CP-SAT should try first."""
    for _ in range(2_000):
        model.cp.new_int_var(0, 0, "")
    return model
