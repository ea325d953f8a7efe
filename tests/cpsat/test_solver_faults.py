"""Models on which CP-SAT alone is wrong, aborts or hangs, and edits that a compiler could overlook."""

import pickle
from itertools import permutations, product

import networkx as nx
import pytest

import cpknight as ck
from tests.brute_force import has_attack

BOTH = pytest.mark.parametrize("strategy", ["auto", "cpsat"])


def queens(size):
    return [columns for columns in permutations(range(size)) if not has_attack(list(enumerate(columns)))]


@BOTH
def test_a_knapsack_with_large_weights_has_its_true_optimum(strategy):
    weights = [7e10 + 8, 3e10, 6e10 + 4, 9e10 + 3, 2e10 + 2, 7e10 + 5]
    worth, room = [54, 98, 33, 49, 51, 37], 17 * 10**10 + 11

    def total(numbers, taken):
        return sum(int(number) * each for number, each in zip(numbers, taken, strict=True))

    model = ck.Model()
    items = [model.cp.new_bool_var("") for _ in weights]
    model.cp.add(total(weights, items) <= room)
    model.cp.add_at_most_one(items[0], items[1], items[4])
    model.cp.maximize(total(worth, items))
    fitting = (x for x in product((0, 1), repeat=6) if total(weights, x) <= room and x[0] + x[1] + x[4] <= 1)
    assert ck.solve(model, strategy, workers=1).objective == max(total(worth, x) for x in fitting)


@BOTH
def test_an_enforced_product_of_one_variable_ends(strategy):
    model = ck.Queens(5).model()
    x = model.cp.new_int_var(1, 3, "x")
    model.cp.add_multiplication_equality(-x, [-x - 2, -x - 2]).only_enforce_if(~model.queen((2, 2)))
    assert ck.count(model, strategy, time_limit=30) == sum(columns[2] == 2 for columns in queens(5))


@BOTH
def test_a_division_may_share_a_variable(strategy):
    model = ck.Queens(5).model()
    model.cp.add_division_equality(model.column(1), model.column(1) - 2, 2)
    assert ck.solve(model, strategy).status == "infeasible"


def test_an_enforced_element_with_an_index_out_of_range_on_a_large_board():
    model = ck.Queens(200).model()
    for row in range(0, 200, 2):
        element = model.cp.add_element(model.column(row), [5, 6, 7], model.column(row + 1))
        element.only_enforce_if(model.queen((100, 100)))
    model.cp.add(sum(model.column(row) for row in range(150)) >= 15_100)
    assert (100, 100) not in ck.solve(model, workers=1).solution.cells


@pytest.mark.parametrize(
    "params",
    [
        {"repair_hint": True},
        {"subsolver_params": [{"name": "mine", "repair_hint": True}]},
        {"check_drat_proof": True},
        {"cut_max_active_count_value": 0},
    ],
)
def test_parameters_that_abort_the_process_are_refused(params):
    with pytest.raises(ck.InputError, match=r"repair_hint|drat|cut_max"):
        ck.Queens(8).model().solve(params=params, workers=8)


@BOTH
@pytest.mark.parametrize("kept", range(6))
def test_a_domain_that_is_narrowed_through_the_proto_holds(strategy, kept):
    model = ck.Queens(6).model()
    domain = next(each for each in model.cp.proto.variables if each.name == "column 0").domain
    domain[0] = domain[1] = kept
    assert ck.count(model, strategy) == sum(columns[0] == kept for columns in queens(6))


def test_a_builders_constraint_that_is_changed_through_the_proto_holds():
    model = ck.Queens(4, number=2).model()
    [*_, total] = model.cp.proto.constraints
    total.linear.domain[0] = total.linear.domain[1] = 5
    assert ck.solve(model).status == "infeasible"


@pytest.mark.parametrize(
    "use",
    [
        lambda model, x: model.cp.add(model.column(1) + x == 1),
        lambda model, x: model.cp.maximize(0.5 * x),
        lambda model, x: model.cp.add_all_different(each for each in (model.column(0), x + 1)),
        lambda model, x: model.cp.add_hint(x, 1),
        lambda model, x: model.track("x", [x]),
    ],
)
def test_another_models_variable_is_refused(use):
    one = ck.Queens(6).model()
    with pytest.raises(ck.InputError, match=r"column 0.*another model"):
        use(pickle.loads(pickle.dumps(ck.Queens(8).model())), one.column(0))


@BOTH
def test_classes_of_tours_with_a_direction(strategy):
    model = ck.HamiltonianCycle(nx.complete_graph(5), start=0).model()
    model.position(1)
    assert ck.count(model, strategy, up_to_symmetry="all") == 1
    # No symmetry of this graph turns its one path round.
    model = ck.HamiltonianPath(nx.Graph([(0, 1), (1, 2), (2, 3), (3, 4), (0, 2)])).model()
    model.arc(0, 1)
    assert (model.count(), ck.count(model, strategy, up_to_symmetry="all")) == (4, 2)


def test_cleared_assumptions_leave_their_rule():
    model = ck.Queens(6).model()
    with model.rule("second column"):
        model.cp.add_assumption(model.queen((0, 1)))
    model.cp.clear_assumptions()
    with model.rule("corner"):
        model.cp.add_assumption(model.queen("a1"))
    assert ck.solve(model).conflict == ("corner",)


def test_a_tracked_value_beyond_64_bits_is_exact():
    model = ck.Model()
    x = model.cp.new_int_var(8, 8, "x")
    model.track("huge", 2**62 * x + 1)
    assert model.solve().values == {"huge": 2**65 + 1}
    with pytest.raises(ck.InputError, match="64 bits"):
        model.count()
    with pytest.raises(ck.InputError, match="64 bits"):
        model.track("wrapped", 4 * (2**62 * x + x))


@BOTH
def test_a_circuit_that_the_presolve_settles_still_rules_out_its_loops(strategy):
    model = ck.Model()
    x, skips = model.cp.new_bool_var("x"), model.cp.new_bool_var("skips")
    model.cp.add_circuit([(1, 0, ~x), (2, 2, x), (0, 1, x), (0, 0, skips), (2, 1, ~x), (0, 2, ~x)])
    model.track("both", [x, skips])
    assert list(ck.solutions(model, strategy)) == [{"both": [0, 0]}]
