"""Each kind of constraint that `CpModel` has, on random terms of a case, with its meaning in plain Python."""

import math
from collections import namedtuple
from itertools import combinations, product

import networkx as nx
from ortools.sat.python.cp_model import Domain

# A variable or an expression of the model, with the function that gives its value in a candidate solution.
Term = namedtuple("Term", "native value")


def constant(number):
    return Term(number, lambda candidate: number)


def natives(terms):
    return [term.native for term in terms]


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


KINDS = []


def kind(function):
    """It gives the native constraint, if that can be enforced, and the test of a candidate."""
    KINDS.append(function)
    return function


def on(terms, test):
    return lambda candidate: test(*(term.value(candidate) for term in terms))


def _near(case, term):
    """A number near to one that the term really takes."""
    return (term.value(case.rng.choice(case.candidates)) if case.candidates else 0) + case.rng.randint(-1, 1)


@kind
def at_most(case):
    most = _near(case, total := case.total(case.large))
    return case.cp.add(total.native <= most), on([total], lambda x: x <= most)


@kind
def in_domain(case):
    total = case.total(case.scale())
    values = {_near(case, total) for _ in range(case.rng.randint(1, 6))}
    domain, is_inside = Domain.from_values(list(values)), case.rng.random() < 0.6
    added = case.cp.add_linear_expression_in_domain(
        total.native, domain if is_inside else domain.complement()
    )
    return added, on([total], lambda x: (x in values) == is_inside)


@kind
def equal(case):
    one, other = case.affine(), case.affine()
    return case.cp.add(one.native == other.native), on([one, other], lambda x, y: x == y)


@kind
def clause(case):
    literals = case.literals()
    name, test = case.rng.choice(list(_COUNTS.items()))
    return getattr(case.cp, name)(natives(literals)), on(literals, lambda *x: test(sum(x), len(x)))


_COUNTS = {
    "add_bool_or": lambda true, size: true >= 1,
    "add_at_least_one": lambda true, size: true >= 1,
    "add_bool_and": lambda true, size: true == size,
    "add_at_most_one": lambda true, size: true <= 1,
    "add_exactly_one": lambda true, size: true == 1,
    "add_bool_xor": lambda true, size: true % 2 == 1,
}
KINDS += [clause, at_most]


@kind
def implication(case):
    pair = [case.literal(), case.literal()]
    return case.cp.add_implication(*natives(pair)), on(pair, lambda x, y: x <= y)


@kind
def assumption(case):
    case.cp.add_assumption((literal := case.literal()).native)
    return None, literal.value


@kind
def map_domain(case):
    terms = [case.variable(), case.literal(), case.literal()]
    case.cp.add_map_domain(terms[0].native, natives(terms[1:]), 1)
    return None, on(terms, lambda x, one, two: (x == 1, x == 2) == (one, two))


@kind
def all_different(case):
    terms = case.affines(2, case.scale())
    return case.cp.add_all_different(natives(terms)), on(terms, lambda *x: len(set(x)) == len(x))


@kind
def extreme(case):
    target, *terms = case.affines(2, case.scale())
    add, choose = case.rng.choice([(case.cp.add_max_equality, max), (case.cp.add_min_equality, min)])
    return add(target.native, natives(terms)), on([target, *terms], lambda y, *x: y == choose(x))


@kind
def absolute(case):
    terms = [case.affine(), case.rng.choice([case.affine, case.total])(1)]
    return case.cp.add_abs_equality(*natives(terms)), on(terms, lambda y, x: y == abs(x))


@kind
def multiplication(case):
    target, terms = case.affine(), case.affines()
    added = case.cp.add_multiplication_equality(target.native, natives(terms))
    return added, on([target, *terms], lambda y, *x: y == math.prod(x))


def _divisor(case):
    return constant(case.rng.randint(1, 4)) if case.rng.random() < 0.4 else case.at_least(1)


@kind
def division(case):
    by, sign = _divisor(case), case.rng.choice([1, 1, -1])
    terms = [case.affine(), case.affine(case.scale()), Term(sign * by.native, lambda c: sign * by.value(c))]
    return case.cp.add_division_equality(*natives(terms)), on(terms, lambda y, a, b: y == quotient(a, b))


@kind
def modulo(case):
    terms = [case.affine(), case.affine(case.scale()), _divisor(case)]
    return case.cp.add_modulo_equality(*natives(terms)), on(
        terms, lambda y, a, b: y == a - b * quotient(a, b)
    )


@kind
def element(case):
    index, (target, *terms) = (
        case.rng.choice([case.variable(), case.at_least(0)]),
        case.affines(3, case.scale()),
    )
    terms += [constant(_near(case, target))] * case.rng.randint(0, 2)
    added = case.cp.add_element(index.native, natives(terms), target.native)
    return added, on([index, target, *terms], lambda i, y, *x: 0 <= i < len(x) and x[i] == y)


@kind
def table(case):
    terms, allows = case.affines(1, case.scale()), case.rng.random() < 0.5
    seen = case.rng.choices(case.candidates, k=5) if case.candidates else []
    rows = [tuple(int(term.value(each)) + (case.rng.random() < 0.2) for term in terms) for each in seen]
    add = case.cp.add_allowed_assignments if allows else case.cp.add_forbidden_assignments
    return add(natives(terms), rows), on(terms, lambda *x: (x in rows) == allows)


@kind
def automaton(case):
    rng, terms, finals = case.rng, case.affines(), case.rng.sample(range(3), 2)
    moves = {pair: rng.randrange(3) for pair in rng.sample(list(product(range(3), range(-1, 4))), 12)}

    def accepts(*letters, state=0):
        for letter in letters:
            state = moves.get((state, letter))
        return state in finals

    triples = [(*pair, head) for pair, head in moves.items()]
    return case.cp.add_automaton(natives(terms), 0, finals, triples), on(terms, accepts)


@kind
def inverse(case):
    size = case.rng.randint(1, 2)
    terms = [case.variable() for _ in range(2 * size)]

    def are_inverse(*x):
        return sorted(x[:size]) == list(range(size)) and all(x[size + x[i]] == i for i in range(size))

    return case.cp.add_inverse(natives(terms[:size]), natives(terms[size:])), on(terms, are_inverse)


def _arcs(case, pairs):
    literals = [case.literal() for _ in pairs]

    def taken(candidate):
        graph = nx.DiGraph(pair for pair, each in zip(pairs, literals, strict=True) if each.value(candidate))
        graph.add_nodes_from(node for pair in pairs for node in pair)
        return graph

    return [(*pair, each.native) for pair, each in zip(pairs, literals, strict=True)], taken


def _passes_once(graph, nodes):
    return all(graph.in_degree(node) == graph.out_degree(node) == 1 for node in nodes)


@kind
def circuit(case):
    arcs, taken = _arcs(case, case.rng.sample(list(product(range(3), repeat=2)), case.rng.randint(3, 7)))

    def holds(candidate):
        graph = taken(candidate)
        return _passes_once(graph, graph) and sum(len(cycle) > 1 for cycle in nx.simple_cycles(graph)) <= 1

    return case.cp.add_circuit(arcs), holds


@kind
def routes(case):
    others = case.rng.sample([(1, 0), (1, 2), (2, 1), (0, 2), (1, 1), (2, 2)], case.rng.randint(1, 4))
    arcs, taken = _arcs(case, [(0, 1), (2, 0), *others])

    def holds(candidate):
        graph = taken(candidate)
        cycles = nx.simple_cycles(graph)
        return _passes_once(graph, (1, 2)) and all(0 in cycle or len(cycle) == 1 for cycle in cycles)

    return case.cp.add_multiple_circuit(arcs), holds


@kind
def reservoir(case):
    rng, times = case.rng, case.affines()
    changes, low, high = [rng.randint(-2, 3) for _ in times], rng.randint(-2, 0), rng.randint(0, 3)
    if rng.random() < 0.5:
        actives = [case.literal() for _ in times]
        added = case.cp.add_reservoir_constraint_with_active(
            natives(times), changes, natives(actives), low, high
        )
    else:
        actives = [constant(True)] * len(times)
        added = case.cp.add_reservoir_constraint(natives(times), changes, low, high)

    def holds(c):
        events = [
            (t.value(c), change) for t, change, a in zip(times, changes, actives, strict=True) if a.value(c)
        ]
        return all(low <= sum(change for then, change in events if then <= now) <= high for now, _ in events)

    return added, holds


def _intervals(case, count):
    intervals, relations, spans = zip(*(case.interval() for _ in range(count)), strict=True)
    case.always += relations
    return intervals, lambda candidate: [span(candidate) for span in spans]


def _overlap(one, other):
    return bool(one and other) and max(one[0], other[0]) < min(one[1], other[1])


@kind
def interval(case):
    _intervals(case, 1)
    return None, lambda candidate: True


@kind
def no_overlap(case):
    intervals, spans = _intervals(case, case.rng.randint(2, 3))
    return case.cp.add_no_overlap(
        intervals
    ), lambda c: not any(_overlap(*pair) for pair in combinations(spans(c), 2))


@kind
def no_overlap_2d(case):
    intervals, spans = _intervals(case, 4)
    added = case.cp.add_no_overlap_2d(intervals[:2], intervals[2:])
    return added, lambda c: not (_overlap(*spans(c)[:2]) and _overlap(*spans(c)[2:]))


@kind
def cumulative(case):
    intervals, spans = _intervals(case, case.rng.randint(2, 3))
    capacity, *demands = (_divisor(case) for _ in range(len(intervals) + 1))

    def holds(c):
        tasks = [(span, demand.value(c)) for span, demand in zip(spans(c), demands, strict=True) if span]
        loads = (sum(demand for (start, end), demand in tasks if start <= now < end) for (now, _), _ in tasks)
        return all(load <= capacity.value(c) for load in loads)

    return case.cp.add_cumulative(intervals, natives(demands), capacity.native), holds
