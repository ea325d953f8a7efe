import json

import networkx as nx
import pytest

import cpknight as ck


@pytest.mark.parametrize(
    ("line", "claims"),
    [
        ("tour 6 --closed", 1),
        ("tour 5 --closed", 1),
        ("queens 4 --placed a1 b2", 1),
        ("meet a1 h8", 1),
        ("hamilton roads.csv --cheapest", 1),
        ("hamilton graphs.g6", 3),
        ("queens 6 --all", 4),
    ],
)
def test_saved_answers_hold(cpknight, line, claims):
    cpknight(f"{line} --output out.json")
    outcome = cpknight("verify out.json")
    assert outcome.status == 0
    assert [text.split(":")[0] for text in outcome.out.splitlines()] == ["verified"] * claims


@pytest.mark.parametrize(
    ("line", "change"),
    [
        ("tour 5", lambda saved: saved["solution"]["nodes"].pop()),
        ("tour 5", lambda saved: saved.update(status="infeasible")),
        ("tour 5", lambda saved: saved.update(solution=None)),
        ("tour 5", lambda saved: saved.update(problem=None)),
        ("tour 5 --closed", lambda saved: saved["problem"]["board"].update(shape=[6, 6])),
        ("tour 5 --closed", lambda saved: saved.update(certificate=None)),
        ("tour 5 --closed", lambda saved: saved.update(status="feasible", solution={"kind": "colours"})),
        ("meet a1 h8", lambda saved: saved.update(objective=5)),
        ("meet a1 h8", lambda saved: saved.update(bound=999)),
        ("meet a1 h8", lambda saved: saved.update(bound=10**400, status="feasible")),
        ("meet a1 h8", lambda saved: saved.update(bound={"$float": "nan"})),
        ("meet a1 h8", lambda saved: saved.update(objective=1, customised=True)),
        ("tour 5", lambda saved: saved.update(bound=3)),
    ],
)
def test_altered_answers_do_not(cpknight, line, change):
    (saved,) = cpknight(f"{line} --json").objects
    change(saved)
    outcome = cpknight("verify -", stdin=json.dumps(saved, indent=1))
    assert (outcome.status, outcome.out.startswith("NOT verified: ")) == (1, True)


@pytest.mark.parametrize(("bound", "status"), [(1, 1), (2, 0), (9, 0)])
def test_the_bound_of_a_longest_path_lies_above_it(cpknight, bound, status):
    problem = ck.LongestPath(nx.path_graph(3))
    tour = ck.Tour([0, 1, 2], closed=False)
    ck.save(
        ck.Result(status="feasible", problem=problem, solution=tour, objective=2, bound=bound), "out.json"
    )
    outcome = cpknight("verify out.json")
    assert outcome.status == status
    assert ("solution beats it" if status else f"bound of {bound} rests on the search") in outcome.out


def test_what_a_customised_result_leaves_unchecked_is_said(cpknight):
    (saved,) = cpknight("meet a1 h8 --json").objects
    outcome = cpknight("verify -", stdin=json.dumps(saved | {"objective": 1, "bound": 1, "customised": True}))
    assert "not checked: its own rules, its objective of 1, that none is better" in outcome.out
    assert "the solution has 6" in outcome.out


def test_files_with_nothing_to_check(cpknight):
    cpknight("queens 4 --count --output count.json")
    ck.save(ck.Queens(4), "problem.json")
    assert "a count of solutions" in cpknight("verify count.json").err
    assert "an unsolved problem" in cpknight("verify problem.json").err


def test_several_answers_load_as_a_list(cpknight):
    cpknight("hamilton graphs.g6 --output out.json")
    assert [result.status for result in ck.load("out.json")] == ["feasible", "infeasible", "feasible"]
