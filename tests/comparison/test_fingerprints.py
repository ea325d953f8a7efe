"""A fingerprint changes when the work would, and only then."""

import os
import subprocess
import sys
from types import ModuleType

import networkx as nx
import pytest

from cpknight import Board, HamiltonianCycle, KnightTour, Queens, strategy
from cpknight.comparison.fingerprints import problem_fingerprint, strategy_fingerprint

SCRIPT = """
import dataclasses, enum, functools, numpy, re

DEPTH = 3
TABLE = numpy.arange(4), re.compile("a+"), enum.Enum("Colour", "light dark").dark

@functools.cache
def helper(n):
    return n if n < 2 else helper(n - 1)

@dataclasses.dataclass
class Search:
    width: int

    @staticmethod
    def rank(move):
        return -move

    def __call__(self, problem, options):
        return [helper(DEPTH) for word in {"red", "green", "blue"} if word in {"x", "y", "z"}], TABLE

def make(scale, search=Search(5)):
    return lambda problem, options, bias=10: search(problem, options) * scale + bias

mine = functools.partial(make(2), bias=20)
"""


def fingerprint_of(source, **names):
    namespace = {"__name__": "__main__", **names}
    exec(source, namespace)
    return strategy_fingerprint(namespace["mine"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("DEPTH = 3", "DEPTH = 4"),
        ("arange(4)", "arange(1, 5)"),
        ("a+", "b+"),
        (").dark", ").light"),
        ("n < 2", "n < 3"),
        ("-move", "+move"),
        ("Search(5)", "Search(6)"),
        ("make(2)", "make(3)"),
        ("bias=10", "bias=11"),
        ("bias=20", "bias=21"),
        ("scale + bias", "scale - bias"),
        ('"x", ', ""),
    ],
)
def test_any_change_that_a_strategy_can_reach_counts(old, new):
    assert fingerprint_of(SCRIPT.replace(old, new)) != fingerprint_of(SCRIPT)


def test_comments_positions_and_other_code_do_not_count():
    assert fingerprint_of(f"# A note.\n\nUNUSED = 1\n{SCRIPT}") == fingerprint_of(SCRIPT)


def test_a_class_inside_a_function_counts_but_its_position_does_not():
    source = "def mine(problem, options):\n    class Search:\n        width: int = 5\n    return Search"
    assert fingerprint_of("\n" * 300 + source) == fingerprint_of(source)
    assert fingerprint_of(source.replace("5", "6")) != fingerprint_of(source)


def test_a_function_in_the_users_own_module_counts():
    def with_module(source):
        module = ModuleType("searches")
        exec(source, vars(module))
        return fingerprint_of("mine = lambda problem, options: searches.run(problem)", searches=module)

    assert with_module("run = lambda p: 1") == with_module("run = lambda p: 1; other = 2")
    assert with_module("run = lambda p: 1") != with_module("run = lambda p: 2")


def test_looking_at_a_captured_graph_does_not_count():
    graph = nx.path_graph(3)
    before = strategy_fingerprint(lambda problem, options: graph)
    assert len(graph.edges) == 2
    assert strategy_fingerprint(lambda problem, options: graph) == before


def test_another_process_gets_the_same_fingerprint():
    program = f"{SCRIPT}\nfrom cpknight.comparison.fingerprints import *\nprint(strategy_fingerprint(mine))"
    variables = os.environ | {"PYTHONHASHSEED": "123"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=variables, text=True)
    assert printed.strip() == fingerprint_of(SCRIPT)


def test_named_strategies_differ_by_name_and_parameters():
    params = {"linearization_level": 0, "symmetry_level": 0}
    strategies = [strategy("auto"), strategy("cpsat"), strategy("cpsat", params=params)]
    assert len(set(map(strategy_fingerprint, strategies))) == 3
    reordered = strategy("cpsat", params=dict(reversed(params.items())))
    assert strategy_fingerprint(reordered) == strategy_fingerprint(strategies[2])


def test_problems_differ_by_content():
    def problems():
        boards = [6, Board.torus(6), Board.rectangle(6).without(["a1"]), Board.rectangle(6).without(["a2"])]
        graphs = [nx.Graph([(1, 2, {"km": km})]) for km in (1, 2)]
        tours = [KnightTour(6, closed=True), *(HamiltonianCycle(graph, weight="km") for graph in graphs)]
        return [*map(KnightTour, boards), Queens(6), *tours]

    assert len(set(map(problem_fingerprint, problems() + problems()))) == len(problems())


def test_a_module_that_a_function_imports_in_its_body_counts(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    fingerprints = set()
    for width in (1, 2):
        (tmp_path / "my_settings.py").write_text(f"WIDTH = {width}")
        fingerprints.add(fingerprint_of("def mine(problem, options):\n    from my_settings import WIDTH"))
    assert len(fingerprints) == 2
