import json

import pytest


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
    ],
)
def test_altered_answers_do_not(cpknight, line, change):
    (saved,) = cpknight(f"{line} --json").objects
    change(saved)
    outcome = cpknight("verify -", stdin=json.dumps(saved, indent=1))
    assert (outcome.status, outcome.out.startswith("NOT verified: ")) == (1, True)
