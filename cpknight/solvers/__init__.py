"""Other solvers, and their file formats, by way of CPMpy.

All of that runs in a process of its own. It can then be stopped at any moment, and a library that cannot
share a process with OR-Tools, as highspy cannot, does no harm.
"""

from importlib.util import find_spec

from cpknight.core.errors import InputError, quote

# CPMpy's name for each, and the module that it needs.
MODULES = {
    "choco": "pychoco",
    "scip": "pyscipopt",
    "pindakaas": "pindakaas",
    "pysat": "pypblib",
    "ortools": "ortools",
    "highs": "highspy",
    "z3": "z3",
    "exact": "exact",
    "pumpkin": "pumpkin_solver",
    "gcs": "gcspy",
    "minizinc": "minizinc",
    "gurobi": "gurobipy",
    "cplex": "cplex",
    "cpo": "docplex",
}
_IN_THE_EXTRA = ("choco", "scip", "pindakaas", "ortools")


def require(solver: str, purpose: str | None = None) -> None:
    """Raises `ImportError`, which says what to install."""
    if solver not in MODULES:
        raise InputError(f"{quote(solver)} is not a solver; choose from {', '.join(MODULES)}")
    if find_spec("cpmpy") is None or find_spec(MODULES[solver]) is None:
        more = "" if solver in _IN_THE_EXTRA else f' "cpmpy[{solver}]"'
        raise ImportError(
            f"{purpose or f'the solver {quote(solver)}'} needs CPMpy and {MODULES[solver]}; "
            f'in the cpknight folder, run: pip install ".[solvers]"{more}'
        )
