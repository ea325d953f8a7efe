"""A CPMpy model as the text of a file that other programs read."""

import operator
from collections.abc import Callable
from functools import partial
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cpmpy as cp
from cpmpy.expressions.core import Operator
from cpmpy.transformations import (
    comparison,
    flatten_model,
    linearize,
    negation,
    normalize,
    reification,
    safening,
)
from cpmpy.transformations.cse import CSEMap
from cpmpy.transformations.get_variables import get_variables_model

from cpknight.solvers.translation import Untranslatable

MOST_VALUES = 10_000  # In a formula, an integer takes a Boolean for each.
_RELATIONS = {"<=": operator.le, ">=": operator.ge, "==": operator.eq}


def _linear_program(suffix: str, model: Any, named: list[Any]) -> str:
    """CPMpy's own route to SCIP's writer keeps indicators and ordered sets, which few programs read."""
    import pyscipopt

    program = pyscipopt.Model("cpknight")
    columns: dict[str, Any] = {}

    def linear(expression: Any) -> Any:
        if isinstance(expression, Operator):
            factors, terms = expression.args if expression.name == "wsum" else (repeat(1), expression.args)
            return pyscipopt.quicksum(map(operator.mul, map(int, factors), map(linear, terms)))
        if not hasattr(expression, "lb"):
            return pyscipopt.Expr() + int(expression)
        if (name := expression.name) not in columns:
            kind, written = "B" if expression.is_bool() else "I", name
            if not name.isidentifier():
                written = f"BV_{len(columns)}"
            columns[name] = program.addVar(written, kind, int(expression.lb), int(expression.ub))
        return columns[name]

    for variable in named:
        linear(variable)
    if model.has_objective():
        program.setObjective(linear(model.objective_), "minimize" if model.objective_is_min else "maximize")
    for constraint in _linearised(model.constraints):
        if not isinstance(constraint, cp.BoolVal):
            program.addCons(_RELATIONS[constraint.name](linear(constraint.args[0]), int(constraint.args[1])))
        elif not constraint.value():
            program.addCons(linear(cp.boolvar()) >= 2)
    with TemporaryDirectory() as folder:
        program.writeProblem(str(path := Path(folder, f"model{suffix}")), verbose=False)
        return path.read_text(encoding="ascii")


def _linearised(constraints: list[Any]) -> list[Any]:
    shared, sums = {"csemap": CSEMap()}, frozenset({"sum", "wsum", "sub"})
    stated = negation.push_down_negation(safening.no_partial_functions(normalize.toplevel_list(constraints)))
    stated = flatten_model.flatten_constraint(
        linearize.decompose_linear(stated, frozenset(), frozenset(), **shared), **shared
    )
    stated = comparison.only_numexpr_equality(
        reification.reify_rewrite(stated, sums, **shared), sums, **shared
    )
    stated = linearize.linearize_reified_variables(stated, min_values=2, **shared)
    stated = reification.only_implies(reification.only_bv_reifies(stated, **shared), **shared)
    return list(
        linearize.only_positive_bv(linearize.linearize_constraint(stated, sums - {"sub"}, **shared), **shared)
    )


def _formula(model: Any, named: list[Any]) -> str:
    from cpmpy.tools.io.annotate_bool import VeriPBAnnotator
    from cpmpy.tools.io.dimacs import write_dimacs

    for variable in get_variables_model(model):
        if variable.ub - variable.lb > MOST_VALUES:
            raise Untranslatable(f'"{variable.name}" unless it has at most {MOST_VALUES:,} values')
    # A named integer is read back from a Boolean for each value. Helpers alone can take a smaller encoding.
    encoding = "auto" if all(variable.is_bool() for variable in named) else "direct"
    return str(write_dimacs(model, encoding=encoding, p_header=True, annotate_bool=VeriPBAnnotator()))


WRITERS: dict[str, Callable[[Any, list[Any]], str]] = {
    ".lp": partial(_linear_program, ".lp"),
    ".mps": partial(_linear_program, ".mps"),
    ".cnf": _formula,
}
