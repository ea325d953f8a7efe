"""Results as JSON: what `--json` prints and `save` writes. docs/file-formats.md defines the format."""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any

from cpknight.core.errors import InputError, quote
from cpknight.core.result import Result
from cpknight.formats.plain import (
    Encoder,
    Fields,
    label_from_plain,
    limited_depth,
    read_json,
    value_from_plain,
)
from cpknight.formats.problems import problem_from_plain, problem_to_plain
from cpknight.formats.source import FilePath, display_name
from cpknight.meeting.solution import Rendezvous
from cpknight.queens.solution import Placement
from cpknight.tours.solution import Tour

FORMAT = 1

_NULL = type(None)
_SOLUTION_FIELDS = ("solution", "partial")
_VALUE_FIELDS: dict[str, tuple[type, ...]] = {
    "objective": (int, float, _NULL),
    "bound": (int, float, _NULL),
    "reason": (str, _NULL),
    "certificate": (dict, _NULL),
    "values": (dict,),
    "customised": (bool,),
    "strategy": (str, _NULL),
    "seconds": (int, float),
    "stats": (dict,),
}


def result_to_plain(result: Result) -> dict[str, Any]:
    """The format's number and all the result's fields, as JSON-ready data.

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
            else:
                plain[field.name] = encoder.plain(
                    _parts(value) if isinstance(value, Tour | Placement | Rendezvous) else value
                )
    return plain


def _parts(solution: Any) -> Mapping[str, Any]:
    if isinstance(solution, Tour):
        return {"nodes": solution.nodes, "closed": bool(solution.closed)}
    return {field.name: getattr(solution, field.name) for field in dataclasses.fields(solution)}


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
    if "nodes" in fields or "closed" in fields:
        return Tour(label_from_plain(fields.get("nodes", list)), fields.get("closed", bool))
    if "cells" in fields:
        return Placement(label_from_plain(fields.get("cells", list)))
    if "point" in fields or "routes" in fields:
        return Rendezvous(label_from_plain(fields.get("point")), label_from_plain(fields.get("routes", list)))
    return value_from_plain(data)


def load_result(path: FilePath) -> Result:
    """The result saved in a file ("-" is standard input). Nothing in the file is run.

    >>> file = getfixture("tmp_path") / "result.json"
    >>> _ = file.write_text(result_to_json(Result(status="optimal", objective=7)))
    >>> load_result(file)
    <Result: optimal, objective 7>
    """
    data = read_json(path)
    try:
        return result_from_plain(data)
    except InputError as error:
        raise InputError(f"{display_name(path)}: {error}") from None
