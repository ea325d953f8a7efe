"""CP-SAT's parameters: our tuning, then the user's, then those on which a true answer depends."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from google.protobuf import json_format
from ortools.sat import sat_parameters_pb2
from ortools.sat.python import cp_model

from cpknight.core.errors import InputError, quote
from cpknight.core.options import Options

Parameters: TypeAlias = Mapping[str, Any]

# For small models that are easy to satisfy, where preparing the search would take longer than searching.
LEAN: Parameters = {
    "num_workers": 1,
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "linearization_level": 0,
}
# A first try, which settles most small models.
BRIEF = {**LEAN, "max_number_of_conflicts": 1_000}

# A decision strategy is only followed to the letter by one worker, on the model as it was written.
FOLLOWING: Parameters = {
    "search_branching": "FIXED_SEARCH",
    "num_workers": 1,
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
}

_ALWAYS: Parameters = {
    "catch_sigint_signal": False,
    "instantiate_all_variables": True,
    # With coefficients from about 1e10, this part of the presolve proves false optima.
    "presolve_inclusion_work_limit": 0,
}

# With several workers, or a presolve that may drop solutions, CP-SAT lists only some and reports success.
_WHEN_LISTING: Parameters = {
    "enumerate_all_solutions": True,
    "keep_all_feasible_solutions_in_presolve": True,
    "num_workers": 1,
    "num_search_workers": 0,
    "interleave_search": False,
}

# The other parameters named max_*, such as max_num_cuts, only tune the search.
_LIMITS = (
    "max_time_in_seconds",
    "max_deterministic_time",
    "max_num_deterministic_batches",
    "max_number_of_conflicts",
    "max_memory_in_mb",
    "absolute_gap_limit",
    "relative_gap_limit",
    "stop_after_first_solution",
    "stop_after_presolve",
    "stop_after_root_propagation",
)

_CRASHING = (
    "debug_crash_on_bad_hint",
    "debug_crash_if_presolve_breaks_hint",
    "debug_crash_if_lrat_check_fails",
    "check_drat_proof",
    "output_drat_proof",
)
_REFUSED = {
    "fix_variables_to_their_hinted_value": "a bad hint would then pass for a proof that there is no solution",
    "fill_tightened_domains_in_response": "CP-SAT then gives wrong answers",
    **dict.fromkeys(_CRASHING, "it can crash Python"),
}


def new_solver(options: Options, tuning: Parameters, *, listing: bool = False) -> cp_model.CpSolver:
    message = sat_parameters_pb2.SatParameters(random_seed=options.seed % 2**31, **tuning)
    if options.workers is not None:
        message.num_workers = min(options.workers, tuning.get("num_workers", options.workers))
    message.MergeFrom(parse_parameters(options.params))
    if message.num_search_workers:  # The older name, which CP-SAT refuses beside the newer one.
        message.num_workers, message.num_search_workers = message.num_search_workers, 0
    message.MergeFrom(sat_parameters_pb2.SatParameters(**_ALWAYS, **(_WHEN_LISTING if listing else {})))
    if message.num_workers != 1 and any(each.repair_hint for each in (message, *message.subsolver_params)):
        raise InputError('the parameter "repair_hint" needs workers=1, as with more it can crash Python')
    message.max_time_in_seconds = min(options.remaining(), message.max_time_in_seconds)
    solver = cp_model.CpSolver()
    if not solver.parameters.merge_text_format(str(message)):
        raise InputError(f"CP-SAT does not accept the parameters {quote(options.params)}")
    return solver


def has_own_limit(options: Options, tuning: Parameters) -> bool:
    """Whether the parameters can stop a search before the time limit does."""
    given, default = sat_parameters_pb2.SatParameters(**tuning), sat_parameters_pb2.SatParameters()
    given.MergeFrom(parse_parameters(options.params))
    return any(getattr(given, name) != getattr(default, name) for name in _LIMITS)


def parse_parameters(params: Parameters | None) -> sat_parameters_pb2.SatParameters:
    message = sat_parameters_pb2.SatParameters()
    for name, value in (params or {}).items():
        if name not in message.DESCRIPTOR.fields_by_name:
            raise InputError(f"{quote(name)} is not a CP-SAT parameter")
        try:
            json_format.ParseDict({name: _plain(value)}, message)
        except (json_format.ParseError, TypeError, ValueError):
            raise InputError(f"{quote(value)} is not a value for the parameter {quote(name)}") from None
    if not message.max_time_in_seconds >= 0:
        raise InputError(f"max_time_in_seconds must be 0 or more, not {message.max_time_in_seconds}")
    for each in (message, *message.subsolver_params):
        _refuse_the_unsafe(each)
    return message


def _refuse_the_unsafe(message: sat_parameters_pb2.SatParameters) -> None:
    for name, why in _REFUSED.items():
        if getattr(message, name):
            raise InputError(f"the parameter {quote(name)} is refused, as {why}")
    if not message.cut_max_active_count_value > 0:
        raise InputError(
            f"cut_max_active_count_value must be above 0, not {message.cut_max_active_count_value}"
        )


def _plain(value: Any) -> Any:
    """CP-SAT's enums by name, and NumPy's numbers as Python's."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return "Infinity" if value == float("inf") else getattr(value, "name", value)
