"""Random models with constraints of every kind that `CpModel` has, and their solutions by brute force.

`python -m tests.random_models 50000` checks that many, in processes that may die or hang.
"""

import faulthandler
import math
import operator
import subprocess
import sys
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, permutations, product
from random import Random

import networkx as nx
from ortools.sat.python.cp_model import Domain

import cpknight as ck
from cpknight.core.options import usable_cores
from tests import brute_force
from tests.random_constraints import KINDS, Term, constant, natives

Candidate = namedtuple("Candidate", "answer extras")


class Case:
    """A small tour, queens or plain model, a few tracked variables, named rules, and perhaps an objective."""

    def __init__(self, seed):
        self.rng = rng = Random(seed)
        self.integers, self.booleans, self.has_direction = [], [], False
        self.large = rng.choice([1, 1, 10**3, 10**7, 10**10, 10**13])
        answers = rng.choice([self._plain, self._plain, self._queens, self._tour])()
        self.cp = self.model.cp
        self.candidates = [Candidate(*pair) for pair in product(answers, self._extras(len(answers)))]
        self.rules = {}
        for number in range(rng.randint(1, 4)):
            kind = rng.choice(KINDS)
            with self.model.rule(name := f"{kind.__name__} {number}"):
                self.rules[name] = self._stated(kind)
        self.cost, self.sign = None, rng.choice([1, -1])
        if rng.random() < 0.35:
            self.cost = self.total(self.scale())
            (self.cp.minimize if self.sign == 1 else self.cp.maximize)(self.cost.native)

    # What the rules are put on.

    def _plain(self):
        self.model = ck.Model()
        return [None]

    def _queens(self):
        rng = self.rng
        side, number = rng.choice([(4, 4), (5, 5), (5, 5), (3, 2), (4, 3)])
        self.model = model = (problem := ck.Queens(side, number=number)).model()
        for row in rng.sample(range(side), 2):
            self.integers.append(Term(model.column(row), lambda c, row=row: dict(c.answer).get(row, -1)))
        for cell in rng.sample(list(problem.board), 3):
            self.booleans.append(Term(model.queen(cell), lambda c, cell=cell: cell in c.answer))
        return [
            cells
            for rows in combinations(range(side), number)
            for columns in permutations(range(side), number)
            if not brute_force.has_attack(cells := tuple(zip(rows, columns, strict=True)))
        ]

    def _tour(self):
        rng = self.rng
        kind = rng.choice([ck.HamiltonianCycle, ck.HamiltonianPath, ck.SimpleCycle, ck.SimplePath])
        graph = nx.gnp_random_graph(rng.randint(4, 5), 0.8, rng.randrange(999), directed=rng.random() < 0.3)
        graph.add_edge(0, 1)
        ends = {} if kind is ck.SimpleCycle or (rng.random() < 0.3 and not kind.closed) else {"start": 0}
        self.model = model = (problem := kind(graph, **ends)).model()

        def makes(candidate, u, v):
            return (u, v) in brute_force.moves(candidate.answer, problem.closed)

        for u, v in rng.choices(list(graph.edges), k=3):
            ways = [(u, v)] if graph.is_directed() else [(u, v), (v, u)]
            self.booleans.append(Term(model.edge(u, v), lambda c, ways=ways: any(makes(c, *w) for w in ways)))
        node = rng.choice(list(graph))
        self.booleans.append(Term(model.visits(node), lambda c: node in c.answer))
        if rng.random() < 0.25:
            self.has_direction = True
            self.booleans.append(Term(model.arc(0, 1), lambda c: makes(c, 0, 1)))
        if kind is not ck.SimpleCycle and rng.random() < 0.4:
            self.has_direction = True
            for v in rng.sample(list(graph), 2):
                self.integers.append(
                    Term(model.position(v), lambda c, v=v: c.answer.index(v) if v in c.answer else -1)
                )
        tours = brute_force.tour_sequences(
            graph, closed=problem.closed, visits_all=problem.visits_all, **ends
        )
        return list({self._same(tour): tour for tour in tours}.values())

    def _extras(self, answers):
        rng, domains = self.rng, []
        while (
            len(domains) < 6
            and answers * math.prod(map(len, domains)) < 60
            and (answers < 2 or rng.random() < 0.6)
        ):
            low = rng.randint(-3, 1)
            scale = rng.choice([1, 1, 1, min(self.large, 10**3)])
            integer = [scale * n for n in sorted(rng.sample(range(low, low + 6), rng.randint(2, 4)))]
            domains.append(rng.choice([[0, 1], integer]))
        variables = [self.cp.new_int_var_from_domain(Domain.from_values(each), "x") for each in domains]
        self.model.track("extras", variables)
        for place, (variable, domain) in enumerate(zip(variables, domains, strict=True)):
            term = Term(variable, lambda candidate, place=place: candidate.extras[place])
            (self.booleans if domain == [0, 1] else self.integers).append(term)
        return list(product(*domains))

    def _same(self, answer):
        """What makes two answers the same."""
        problem = getattr(self.model, "problem", None)
        if problem is None or isinstance(problem, ck.Queens):
            return answer and frozenset(answer)
        return brute_force.drawing(answer, problem.closed, problem.directed or self.has_direction)

    # The parts of a constraint.

    def literal(self):
        if not self.booleans:
            truth = self.rng.random() < 0.7
            return Term(self.cp.new_constant(truth), lambda candidate: truth)
        term = self.rng.choice(self.booleans)
        return term if self.rng.random() < 0.5 else Term(~term.native, lambda c: not term.value(c))

    def literals(self):
        return [self.literal() for _ in range(self.rng.randint(1, 4))]

    def variable(self):
        return self.rng.choice(self.integers * 2 + self.booleans)

    def affine(self, scale=1):
        rng, term = self.rng, self.variable()
        if rng.random() < 0.15:
            return constant(rng.randint(-2, 4) * scale)
        factor, offset = rng.choice([1, 1, 1, -1, 2, -2]) * scale, rng.choice([0, 0, 0, 1, -1, 2, -2]) * scale
        return Term(factor * term.native + offset, lambda c: factor * term.value(c) + offset)

    def affines(self, least=1, scale=1):
        return [self.affine(scale) for _ in range(self.rng.randint(least, 3))]

    def at_least(self, least):
        """An affine expression that is never below `least`."""
        term = self.variable()
        shift = least - min(term.native.proto.domain) + self.rng.randint(0, 1)
        return Term(term.native + shift, lambda c: term.value(c) + shift)

    def total(self, scale):
        rng, terms = self.rng, [self.variable() for _ in range(self.rng.randint(1, 6))]
        factors = [rng.randint(-3, 9) * scale + rng.randint(0, 9) * (scale > 1) for _ in terms]
        return Term(
            sum(map(operator.mul, factors, natives(terms))),
            lambda c: sum(factor * term.value(c) for factor, term in zip(factors, terms, strict=True)),
        )

    def scale(self):
        return self.rng.choice([1, min(self.large, 10**10)])

    def interval(self):
        """The native one, a test of its own relation, and its start and end where it is present."""
        rng, start = self.rng, self.affine()
        present = self.literal() if rng.random() < 0.4 else constant(True)
        if rng.random() < 0.7:
            size = constant(rng.randint(1, 3))
            end = Term(start.native + size.native, lambda c: start.value(c) + size.native)
        else:
            size, end = self.at_least(1), self.affine()
        native = self.cp.new_optional_interval_var(start.native, size.native, end.native, present.native, "")
        return (
            native,
            lambda c: not present.value(c) or start.value(c) + size.value(c) == end.value(c),
            lambda c: (start.value(c), end.value(c)) if present.value(c) else None,
        )

    def _stated(self, kind):
        self.always = []  # What holds even where the constraint is not enforced.
        constraint, holds = kind(self)
        conditions, always = [], self.always
        if constraint is not None and self.rng.random() < 0.5:
            conditions = [self.literal() for _ in range(self.rng.choice([1, 1, 2]))]
            constraint.only_enforce_if(natives(conditions))
        return lambda c: all(t(c) for t in always) and (not all(t.value(c) for t in conditions) or holds(c))

    # The truth.

    def keeping(self, names):
        return [each for each in self.candidates if all(self.rules[name](each) for name in names)]

    def check(self):
        solutions, best = self.keeping(self.rules), None
        if self.cost is not None:
            best, solutions = brute_force.best(solutions, self.cost.value, min if self.sign == 1 else max)
        known = {(self._same(each.answer), each.extras) for each in solutions}
        workers = self.rng.choice([1, 1, 2])
        for strategy in ("auto", "cpsat"):
            result = ck.solve(self.model, strategy, workers=workers, time_limit=30)
            if solutions:
                answer = getattr(result.solution, "nodes", getattr(result.solution, "cells", None))
                assert (result.status, result.objective) == ("feasible" if best is None else "optimal", best)
                assert (self._same(answer), tuple(result.values["extras"])) in known
            else:
                assert result.status == "infeasible"
                assert not self.keeping(result.conflict)
                assert all(self.keeping(set(result.conflict) - {name}) for name in result.conflict)
            assert ck.count(self.model, strategy, time_limit=30) == len(solutions)


def _check_apart(seeds):
    """The seeds that fail. After a death or a hang, the rest go on in a new process."""
    failed = []
    while seeds:
        command = [sys.executable, "-m", "tests.random_models", str(seeds.start), str(seeds.stop)]
        lines = subprocess.run(command, capture_output=True, text=True).stdout.split()
        if lines[-1:] == ["done"]:
            break
        failed.append(int(lines[-1]))
        print("failed:", failed[-1], flush=True)
        seeds = range(failed[-1] + 1, seeds.stop)
    return failed


if __name__ == "__main__" and len(sys.argv) == 3:
    for number in range(*map(int, sys.argv[1:])):
        print(number, flush=True)
        faulthandler.dump_traceback_later(60, exit=True)
        Case(number).check()
    print("done")
elif __name__ == "__main__":
    cases = range(int(sys.argv[1]))
    with ThreadPoolExecutor(usable_cores()) as pool:
        failures = sum(
            map(len, pool.map(_check_apart, [cases[first : first + 500] for first in cases[::500]]))
        )
    print(f"{failures} of {len(cases):,} failed")
    sys.exit(bool(failures))
