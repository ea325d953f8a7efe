"""Whatever constraints a user adds, `auto` and the whole model agree with brute force."""

import pytest
from ortools.sat.python.cp_model import CpModel

from tests import random_constraints
from tests.random_models import Case


@pytest.mark.parametrize("first", range(0, 240, 20))
def test_solve_count_and_conflict_agree_with_brute_force(first):
    for seed in range(first, first + 20):
        Case(seed).check()


@pytest.mark.parametrize("seed", [1883, 5937, 12025, 14890, 16810])
def test_cases_on_which_the_solver_alone_is_wrong(seed):
    Case(seed).check()


def test_every_kind_of_constraint_is_drawn():
    with open(random_constraints.__file__) as file:
        source = file.read()
    no_constraints = {"add_hint", "add_decision_strategy"}
    spellings = {"add_linear_constraint", "add_assumptions"}
    kinds = {name for name in vars(CpModel) if name.startswith("add_")} - no_constraints - spellings
    assert [name for name in kinds if name not in source] == []
