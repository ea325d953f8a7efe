"""A keyword and a constraint that say the same take the same path, and get the same kind of conflict."""

import random

import networkx as nx
import pytest

import cpknight as ck
from cpknight.solving.task import Task

BOARD = ck.Board.rectangle(12)
A1, B3, C2, E5, K11 = map(BOARD.cell, ["a1", "b3", "c2", "e5", "k11"])


def half_turn(model):
    def turned(cell):
        return 11 - cell[0], 11 - cell[1]

    for u, v in model.problem.graph.edges:
        model.cp.add(model.edge(u, v) == model.edge(turned(u), turned(v)))


SAME = {
    "required": ({"required": [(B3, "d4")]}, lambda model: model.cp.add(model.edge(B3, "d4") == 1)),
    "forbidden": ({"forbidden": [(B3, "d4")]}, lambda model: model.cp.add(model.edge(B3, "d4") == 0)),
    "clue": ({"clues": {E5: 41}}, lambda model: model.cp.add(model.position(E5) == 40)),
    "order": ({"order": [K11, E5]}, lambda model: model.cp.add(model.position(K11) < model.position(E5))),
    "symmetry": ({"symmetry": "half-turn"}, half_turn),
}


def kinds_of_rule(subject):
    return {type(rule) for rule in Task(subject).form.rules}


@pytest.mark.parametrize(("keywords", "constrain"), SAME.values(), ids=SAME)
def test_both_compile_to_one_kind_of_rule_and_meet_one_engine(keywords, constrain):
    problem = ck.KnightTour(BOARD, closed=True, start=A1, **keywords)
    model = ck.KnightTour(BOARD, closed=True, start=A1).model()
    constrain(model)
    assert kinds_of_rule(problem) == kinds_of_rule(model) != set()

    by_keyword, by_constraint = (ck.solve(subject, workers=1) for subject in (problem, model))
    assert by_keyword.strategy == by_constraint.strategy != "cpsat"
    problem.verify(by_constraint.solution)


@pytest.mark.parametrize("strategy", ["auto", "cpsat"])
@pytest.mark.parametrize(
    ("problem", "conflict"),
    [
        (ck.KnightTour(6, closed=True, forbidden=[("c3", "d5"), ("a1", "b3")]), ["forbidden a1-b3"]),
        (ck.KnightTour(5, clues={"a1": 1, "e5": 25, "b3": 3}), ["clue 3 on b3"]),
        (
            ck.KnightTour(8, closed=True, symmetry="quarter-turn", required=[("c3", "d5")]),
            ["quarter-turn symmetry"],
        ),
        (ck.SimpleCycle(nx.lollipop_graph(4, 2), through=[0, 5]), ["through 5"]),
        (ck.Queens(4, placed=["a1"]), ["queen on a1"]),
        (ck.Queens(4, blocked=["a1", "b4", "c4"]), ["blocked b4", "blocked c4"]),
        (
            ck.HamiltonianCycle(nx.complete_graph([0, 1, "1", 3, 4]), required=[(0, 1), (0, "1"), (0, 3)]),
            ["required 0-1", "required 0-1 (2)", "required 0-3"],
        ),
        (ck.KnightTour(4, required=[("a1", "b3")]), []),
    ],
    ids=repr,
)
def test_keywords_are_named_in_the_conflict(problem, conflict, strategy):
    result = ck.solve(problem, strategy)
    assert (result.status, list(result.conflict)) == ("infeasible", conflict)


@pytest.mark.parametrize("seed", range(12))
def test_a_conflict_among_required_moves_is_irreducible(seed):
    """Backtracking shares nothing with the search for conflicts."""
    graph = nx.random_regular_graph(4, 10, seed)
    required = {f"required {u}-{v}": (u, v) for u, v in random.Random(seed).sample(list(graph.edges), 11)}

    def status(names):
        return ck.solve(ck.HamiltonianCycle(graph, required=map(required.get, names)), "backtracking").status

    conflict = set(ck.solve(ck.HamiltonianCycle(graph, required=required.values())).conflict)
    assert status(conflict) == "infeasible"
    assert {status(conflict - {name}) for name in conflict} == {"feasible"}


def test_the_reason_for_a_named_rule_explains_it_and_owns_up_to_unnamed_ones():
    model = ck.KnightTour(BOARD, closed=True).model()
    with model.rule("corner"):
        model.cp.add(model.edge(A1, B3) == 0)
    reason = ck.solve(model).reason
    assert ("corner" in reason, "a1 has only one neighbour" in reason, "unnamed" in reason) == (
        True,
        True,
        False,
    )
    model.cp.add(model.edge(A1, C2) == 1)
    assert "unnamed" in ck.solve(model).reason


def test_a_conflict_is_saved(tmp_path):
    result = ck.solve(ck.Queens(4, placed=["a1"]))
    ck.save(result, tmp_path / "result.json")
    assert ck.load(tmp_path / "result.json").conflict == ("queen on a1",)


def test_a_result_says_whether_time_ran_out():
    assert ck.solve(ck.KnightTour(20, closed=True), "backtracking", time_limit=0.05).timed_out
    assert not ck.solve(ck.KnightTour(4)).timed_out
