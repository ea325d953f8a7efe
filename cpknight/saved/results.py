"""Results as JSON: what `--json` prints and `save` writes. docs/file-formats.md defines the format."""

import dataclasses
import json
from collections.abc import Iterator, Mapping
from typing import Any

from cpknight.core.errors import InputError, quote
from cpknight.core.problem import Problem
from cpknight.core.result import Result
from cpknight.formats.plain import (
    Encoder,
    Fields,
    json_values,
    label_from_plain,
    limited_depth,
    value_from_plain,
)
from cpknight.formats.source import FilePath, Source, display_name, read_text
from cpknight.meeting.solution import Rendezvous
from cpknight.queens.solution import Placement
from cpknight.saved.problems import problem_from_plain, problem_to_plain
from cpknight.tours.solution import Tour

FORMAT = 1

_NULL = type(None)
# The JSON type of each field of each kind of solution. None allows any.
_SOLUTIONS: dict[type, dict[str, type | None]] = {
    Rendezvous: {"point": None, "routes": list},
    Placement: {"cells": list},
    Tour: {"nodes": list, "closed": bool},
}
_SOLUTION_FIELDS = ("solution", "partial")
_VALUE_FIELDS: dict[str, tuple[type, ...]] = {
    "objective": (int, float, _NULL),
    "bound": (int, float, _NULL),
    "reason": (str, _NULL),
    "certificate": (dict, _NULL),
    "conflict": (list,),
    "values": (dict,),
    "customised": (bool,),
    "strategy": (str, _NULL),
    "seconds": (int, float),
    "stats": (dict,),
    "timed_out": (bool,),
}


def result_to_plain(result: Result) -> dict[str, Any]:
    """The format's number and all the result's fields, as JSON-ready data.

    >>> from cpknight import Placement
    >>> plain = result_to_plain(Result(status="feasible", solution=Placement([(0, 3)])))
    >>> plain["format"], plain["status"], plain["solution"]
    (1, 'feasible', {'cells': [[0, 3]]})
    """
    if not isinstance(result, Result):
        raise InputError(f"{quote(result)} is not a result")
    encoder = Encoder()
    plain: dict[str, Any] = {"format": FORMAT}
    with limited_depth():
        for field in dataclasses.fields(Result):
            value = getattr(result, field.name)
            if field.name == "problem" and value is not None:
                plain[field.name] = problem_to_plain(value, encoder)
            elif field.name in _SOLUTION_FIELDS:
                plain[field.name] = _solution_to_plain(value, encoder)
            elif field.name not in ("conflict", "timed_out") or value:
                plain[field.name] = encoder.plain(value)
    return plain


def _solution_to_plain(solution: Any, encoder: Encoder) -> Any:
    for kind, fields in _SOLUTIONS.items() if solution is not None else ():
        if isinstance(solution, kind):
            parts = {name: getattr(solution, name) for name in fields}
            return encoder.plain(
                {name: bool(part) if fields[name] is bool else part for name, part in parts.items()}
            )
        if isinstance(solution, Mapping) and not fields.keys().isdisjoint(solution):
            # As an object, tracked values named "cells" or "nodes" would pass for a puzzle's solution.
            return {"$pairs": encoder.plain(list(solution.items()))}
    return encoder.plain(solution)


def result_to_json(result: Result) -> str:
    """The result as one line of strict JSON.

    >>> result_to_json(Result(status="unknown"))[:50]
    '{"format": 1, "status": "unknown", "problem": null'
    """
    return json.dumps(result_to_plain(result), allow_nan=False)


def result_from_plain(data: Any) -> Result:
    """The result that `result_to_plain` described. Its solution is not checked here.

    >>> result_from_plain({"format": 1, "status": "feasible", "solution": {"cells": [[0, 3]]}}).solution
    Placement(cells=((0, 3),))
    """
    saved = Fields(data, "the saved result")
    _check_format(saved)
    with limited_depth():
        values = Fields(
            {key: value_from_plain(data[key]) for key in _VALUE_FIELDS if key in data}, saved.subject
        )
        return Result(
            status=saved.get("status", str),
            problem=None if data.get("problem") is None else problem_from_plain(data["problem"]),
            **{key: _solution_from_plain(data.get(key), f"the {key}") for key in _SOLUTION_FIELDS},
            **{key: values.get(key, *_VALUE_FIELDS[key]) for key in values.data},
        )


def _check_format(saved: Fields) -> None:
    version = saved.get("format", int)
    if version > FORMAT:
        raise InputError(
            f"this is format {quote(version)}, and this release reads up to format {FORMAT}; upgrade cpknight"
        )
    if version < 1:
        raise saved.error("format", "at least 1")


def _solution_from_plain(data: Any, subject: str) -> Any:
    """A solution is known by its fields. A user's own strategy may have left any other value."""
    fields = Fields(data if isinstance(data, dict) else {}, subject)
    for kind, types in _SOLUTIONS.items() if fields.data else ():
        if any(name in fields for name in types):
            return kind(*(label_from_plain(fields.get(name, *filter(None, [types[name]]))) for name in types))
    return value_from_plain(data)


def problem_to_json(problem: Problem) -> str:
    """An unsolved problem: as in a result, but with no other field."""
    with limited_depth():
        return json.dumps({"format": FORMAT, "problem": problem_to_plain(problem)}, allow_nan=False)


def load_result(path: FilePath) -> Result | Problem | list[Result | Problem]:
    """What a JSON file holds, or a list if it holds several answers. Nothing in the file is run."""
    items = list(saved_items(Source(display_name(path), read_text(path))))
    return items[0] if len(items) == 1 else items


def saved_items(source: Source) -> Iterator[Result | Problem]:
    """The results, or the unsolved problem, in a file."""
    for line, data in json_values(source):
        with source.blame(line if line > 1 else None):
            item = _item_from_plain(data)
        yield item


def _item_from_plain(data: Any) -> Result | Problem:
    keys = data.keys() if isinstance(data, dict) else ()
    if keys == {"format", "count"}:
        raise InputError("this is a count of solutions, and holds no result")
    if keys != {"format", "problem"}:
        return result_from_plain(data)
    _check_format(Fields(data, "the saved problem"))
    with limited_depth():
        return problem_from_plain(data["problem"])
