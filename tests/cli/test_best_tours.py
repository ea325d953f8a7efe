"""Cheapest and longest tours on the command line."""

import time
from pathlib import Path

import pytest

from cpknight import HamiltonianCycle
from cpknight.cli.watching import watched
from cpknight.comparison.progress import Progress
from cpknight.hamilton.best.relaxation import Relaxation

SQUARE = (
    "TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n3 3 0\n4 0 4\nEOF"
)


@pytest.mark.parametrize(
    ("line", "objective"),
    [
        ("tour 4 --longest", 14),
        ("tour 3 --longest --closed", 8),
        ("hamilton towns.txt --longest --path --start 1 --end 3", 2),
        ("hamilton roads.csv --longest", 20),
    ],
)
def test_longest(line, objective, cpknight):
    (result,) = cpknight(f"{line} --json").objects
    assert (result["status"], result["objective"]) == ("optimal", objective)


def test_the_json_of_a_tsp_file_has_its_points_and_not_every_pair(cpknight):
    (result,) = cpknight("hamilton - --json", stdin=SQUARE).objects
    assert result["problem"]["points"]["nodes"] == [1, 2, 3, 4]
    assert "graph" not in result["problem"]


def test_ctrl_c_prints_the_best_tour_so_far(cpknight, monkeypatch):
    def interrupt(self):
        raise KeyboardInterrupt

    monkeypatch.setattr(Relaxation, "step", interrupt)
    status, out, err = cpknight("hamilton roads.csv --cheapest")
    assert (status, err.splitlines()[-1]) == (130, "cpknight: interrupted")
    assert out.startswith("feasible: cheapest")
    assert "Bern" in out


def test_the_time_limit_stops_the_reading(cpknight, monkeypatch):
    monkeypatch.setattr("cpknight.cli.commands.hamilton._GRACE_SECONDS", 0)
    Path("square.tsp").write_text(SQUARE)
    status, out, err = cpknight("hamilton square.tsp --time-limit 0")
    assert (status, out) == (4, "")
    assert "ran out while the file was being read" in err


def test_the_time_spent_on_reading_counts():
    problem, began = HamiltonianCycle.from_points([(0, 0), (0, 1), (1, 0)]), time.perf_counter() - 100
    (result,) = watched(problem, Progress(""), strategy="auto", began=began, time_limit=99)
    assert result.status == "unknown"


def test_the_bound_is_shown_as_it_moves():
    shown = []

    class Display:
        standing = property(fset=lambda self, text: shown.append(text))

    problem = HamiltonianCycle.from_points([(x, 0) for x in (0, 1, 2, 10, 11, 12)], metric="manhattan")
    list(watched(problem, Display(), strategy="auto"))
    assert shown[-2:] == ["best 24, bound 24", ""]
    assert shown[0].startswith("best 24, bound ")
    assert len(set(shown)) > 3
