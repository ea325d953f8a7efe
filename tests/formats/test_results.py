"""Results as JSON. The files in format-1/ are never changed: every release must go on loading them."""

import json
import math
from dataclasses import fields
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from cpknight import HamiltonianPath, InputError, InvalidSolution, Placement, Queens, Result, Tour, load
from tests.files import as_plain
from tests.files import loaded as from_plain
from tests.files import saved as as_json

FORMAT_1 = Path(__file__).parent / "format-1"
FOUR_QUEENS = Result(
    status="feasible", problem=Queens(4), solution=Placement([(0, 1), (1, 3), (2, 0), (3, 2)]), seconds=0.5
)


def reloaded(result):
    return from_plain(json.loads(as_json(result)))


@pytest.mark.parametrize(
    ("name", "description"),
    [
        ("knight-tour", "closed knight's tour of the 3x3 board with 1 hole from a3"),
        ("labels", "cheapest Hamiltonian cycle of a directed graph of 8 nodes from 1, with 1 required move"),
        ("certificate", "Hamiltonian path of a graph of 4 nodes"),
        ("own-surface", "1 rook on the 2x4 Helix"),
        ("meeting", "meeting of 2 pieces on the hexagon of side 2 with 1 hole"),
        ("longest", "longest knight's path of the 2x3 board with 4 holes"),
    ],
)
def test_a_format_1_file_loads_verifies_and_loses_nothing(name, description):
    path = FORMAT_1 / f"{name}.json"
    result = load(path)
    assert result.problem.description == description
    result.problem.verify(result.solution or result.certificate or result.partial)
    saved, again = json.loads(path.read_text()), as_plain(result)
    added = {key: again["problem"].pop(key) for key in again["problem"].keys() - saved["problem"].keys()}
    assert (again, any(added.values())) == (saved, False)


def test_the_json_has_the_format_and_every_field():
    plain = json.loads(as_json(FOUR_QUEENS))
    assert list(plain) == [
        "format",
        *(field.name for field in fields(Result) if field.name not in ("conflict", "timed_out")),
    ]
    assert "conflict" in json.loads(as_json(Result(status="infeasible", conflict=("corners",))))
    assert (plain["format"], plain["status"]) == (1, "feasible")
    assert plain["solution"] == {"cells": [[0, 1], [1, 3], [2, 0], [3, 2]]}
    assert reloaded(FOUR_QUEENS) == FOUR_QUEENS


def test_values_and_stats_may_hold_what_json_cannot():
    values = {"on": {(0, 1): np.True_, 2: np.int32(3), "2": None}, "$set": {"$set": [1]}, "seen": {(1, 2)}}
    result = Result(
        status="unknown", bound=-math.inf, values=values, stats={"gap": np.nan, "rows": np.eye(2, dtype=int)}
    )
    assert "NaN" not in as_json(result)
    loaded = reloaded(result)
    assert (loaded.values, loaded.bound, loaded.stats["rows"]) == (values, -math.inf, [[1, 0], [0, 1]])
    assert math.isnan(loaded.stats["gap"])


class Town:
    def __repr__(self):
        return "Town()"


@pytest.mark.parametrize("make", [Town, object])
def test_a_users_objects_load_as_distinct_stand_ins(make):
    nodes = [make(), make(), "Town()", (make(), 1)]
    loaded = reloaded(
        Result(status="feasible", problem=HamiltonianPath(nx.path_graph(nodes)), solution=Tour(nodes[::-1]))
    )
    loaded.problem.verify(loaded.solution)
    assert len(loaded.problem.graph) == 4
    assert reloaded(loaded) == loaded


def test_a_certificate_keeps_unusual_labels():
    hub = (Town(), frozenset("ab"))
    problem = HamiltonianPath(nx.star_graph([hub, 1, 2, 3]))
    certificate = {"kind": "separator", "nodes": [list(hub)]}
    loaded = reloaded(Result(status="infeasible", problem=problem, certificate=certificate))
    loaded.problem.verify(loaded.certificate)
    assert str(loaded.certificate["nodes"][0][0]) == "Town()"


@pytest.mark.parametrize("cell", [[0, 0], [9, 9], [0, 1, 2], "nowhere", None, [10**30, 0]])
def test_a_false_solution_loads_and_then_fails_its_check(cell):
    plain = as_plain(FOUR_QUEENS)
    plain["solution"]["cells"][0] = cell
    result = from_plain(plain)
    with pytest.raises(InvalidSolution):
        result.problem.verify(result.solution)


def test_a_field_from_a_later_release_is_passed_over():
    assert from_plain(as_plain(FOUR_QUEENS) | {"memory": 5}) == FOUR_QUEENS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 2, "answer": 1}', "this is format 2, and this release reads up to format 1; upgrade"),
        ('{"status": "unknown"}', 'has no "format"'),
        ("[1]", r"must be a JSON object, not \[1\]"),
        ('{"format": 1,\n"status": "unkn', "line 2: this is not valid JSON"),
        ('{"format": 1, "status": "solved"}', '"solved" is not a status'),
        ('{"format": 1, "status": "unknown", "bound": NaN}', "NaN is not valid JSON"),
        ('{"format": 1, "status": "unknown", "bound": "3"}', '"bound" .* must be a number or null, not "3"'),
        ('{"format": 1, "status": "feasible", "solution": {"nodes": []}}', 'the solution has no "closed"'),
        ('{"format": 1, "status": "unknown", "stats": {"$code": "f()"}}', "is not a saved value"),
        ('{"format": 1, "status": "unknown", "problem": {"kind": "os.system"}}', 'not "os.system"'),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("9" * 5000, "too many digits", id="long"),
    ],
)
def test_a_damaged_file(text, message, write):
    with pytest.raises(InputError, match=rf"input\.txt.*{message}"):
        load(write(text))


def test_values_that_hold_themselves_are_refused():
    values = {}
    values["again"] = values
    with pytest.raises(InputError, match="holds itself"):
        as_json(Result(status="unknown", values=values))
