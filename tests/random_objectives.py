"""Small tours with an objective and rules that are written in many ways, and their costs in plain Python."""

from itertools import combinations, permutations

import networkx as nx

import cpknight as ck
from tests import brute_force


class Written:
    """`cost` and `keeps` take a tour's nodes in order."""

    def __init__(self, rng):
        self.rng, kind = (
            rng,
            rng.choice([ck.HamiltonianCycle] * 2 + [ck.HamiltonianPath, ck.SimpleCycle, ck.SimplePath]),
        )
        size = rng.randint(5, 7 if kind.visits_all else 6)
        self.graph = graph = nx.gnp_random_graph(
            size, rng.choice([0.7, 1]), rng.randrange(999), rng.random() < 0.25
        )
        graph.add_edge(0, 1)
        for _, _, data in graph.edges(data=True):
            data["weight"] = rng.randint(1, 30)
        ends = {"start": 0} if kind.closed or rng.random() < 0.6 else {}
        ends |= {"end": 2} if not kind.closed and rng.random() < 0.4 else {}
        self.problem = kind(graph, weight="weight", **ends)
        self.model, self.closed = self.problem.model(), kind.closed
        self.walks = list(
            brute_force.tour_sequences(graph, closed=kind.closed, visits_all=kind.visits_all, **ends)
        )
        terms = [self._weights, self._turns, self._prizes, self._amounts, self._per_node, self._pairs]
        self._tests = [
            self._rule(rng.choice([*terms, self._arrival, self._position])) for _ in range(rng.randint(0, 2))
        ]
        if rng.random() < 0.25:
            self.cost = self._weights()[1]
            return
        natives, values = zip(*(term() for term in rng.sample(terms, rng.randint(1, 2))), strict=True)
        sign = rng.choice([1, 1, -1])
        (self.model.cp.minimize if sign == 1 else self.model.cp.maximize)(self._perhaps_named(sum(natives)))
        self.cost = lambda walk: sign * sum(value(walk) for value in values)

    def keeps(self, walk):
        return all(test(walk) for test in self._tests)

    def _moves(self, walk):
        return brute_force.moves(walk, self.closed)

    def _makes(self, walk, u, v):
        return (u, v) in self._moves(walk) or (not self.graph.is_directed() and (v, u) in self._moves(walk))

    def _rule(self, term):
        """It holds for some tour, if there is any."""
        native, value = term()
        limit = value(self.rng.choice(self.walks)) if self.walks else 0
        sign = self.rng.choice([1, -1])
        self.model.cp.add(sign * self._perhaps_named(native) <= sign * limit)
        return lambda walk: sign * value(walk) <= sign * limit

    def _perhaps_named(self, native):
        if self.rng.random() < 0.7:
            return native
        total = self.model.cp.new_int_var(-1_000, 1_000, "total")
        self.model.cp.add(total == native)
        return total

    # Each gives an expression, and a function for its value.

    def _weights(self):
        return self.model.cost, lambda walk: sum(self.graph[u][v]["weight"] for u, v in self._moves(walk))

    def _prizes(self):
        prizes = {node: -self.rng.choice([20, self.rng.randint(0, 40)]) for node in self.graph}
        return sum(prize * self.model.visits(node) for node, prize in prizes.items()), lambda walk: sum(
            map(prizes.get, walk)
        )

    def _amounts(self):
        amounts = {move: self.rng.randint(-5, 9) for move in self.rng.choices(list(self.graph.edges), k=5)}
        by_edges = sum(amount * self.model.edge(*move) for move, amount in amounts.items())
        native = self.rng.choice([by_edges, self.model.total(amounts)])
        return native, lambda walk: sum(amount * self._makes(walk, *move) for move, amount in amounts.items())

    def _per_node(self):
        """What it costs to leave each node, as an integer that each arc sets."""
        arcs, cp, paid = self.graph.to_directed().edges, self.model.cp, []
        fares = {arc: self.rng.randint(1, 9) for arc in arcs}
        for node in self.graph:
            paid.append(cp.new_int_var(0, 9, "paid"))
            leaving = {arc: self.model.arc(*arc) for arc in arcs if arc[0] == node}
            cp.add(paid[-1] == 0).only_enforce_if([~taken for taken in leaving.values()])
            for arc, taken in leaving.items():
                cp.add(paid[-1] == fares[arc]).only_enforce_if(taken)
        return sum(paid), lambda walk: sum(map(fares.get, self._moves(walk)))

    def _both(self, first, second):
        cp, both = self.model.cp, self.model.cp.new_bool_var("both")
        edges = [self.model.edge(*first), self.model.edge(*second)]
        match self.rng.randrange(4):
            case 0:
                cp.add_min_equality(both, edges)
            case 1:
                cp.add_multiplication_equality(both, edges)
            case 2:
                cp.add_allowed_assignments([*edges, both], [(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 1)])
            case 3:
                cp.add(sum(edges) == 2).only_enforce_if(both)
                cp.add(sum(edges) <= 1).only_enforce_if(~both)
        return both

    def _sum_over(self, pairs, variable):
        prices = {pair: self.rng.randint(-4, 12) for pair in pairs}
        native = sum(price * variable(*pair) for pair, price in prices.items()) + 0 * self.model.visits(0)
        return native, lambda walk: sum(
            price for pair, price in prices.items() if all(self._makes(walk, *move) for move in pair)
        )

    def _turns(self):
        graph, orders = self.graph, permutations if self.graph.is_directed() else combinations
        turns = [
            ((u, v), (v, w))
            for v in graph
            for u, w in orders(graph, 2)
            if graph.has_edge(u, v) and graph.has_edge(v, w) and self.rng.random() < 0.6
        ]
        return self._sum_over(
            turns, self.rng.choice([self._both, lambda one, other: self.model.passes(*one, other[1])])
        )

    def _pairs(self):
        return self._sum_over(
            [tuple(self.rng.choices(list(self.graph.edges), k=2)) for _ in range(4)], self._both
        )

    def _arrival(self):
        node, graph = self.rng.choice(list(self.graph)), self.graph
        native = self.model.arrival(node, lambda u, v: graph[u][v]["weight"])

        def value(walk):
            before = walk[: walk.index(node) + 1] if node in walk else []
            return sum(graph[u][v]["weight"] for u, v in brute_force.moves(before, False))

        return native, value

    def _position(self):
        node = self.rng.choice(list(self.graph))
        return self.model.position(node), lambda walk: walk.index(node) if node in walk else -1
