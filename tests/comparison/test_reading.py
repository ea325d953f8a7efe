"""Tables, plots and contradictions."""

import codecs
import csv
import io
import math
import re

import pytest

from cpknight import Comparison, InputError
from tests.comparison.helpers import made_up

TIMED_OUT = {"status": "unknown", "seconds": 10.01}


def cells(*runs):
    """The first row of the printed table, from its third column."""
    return re.split(r"\s{2,}", str(Comparison(runs)).splitlines()[2])[2:]


def test_time_outs_count_in_the_median():
    quick, slow = made_up(seconds=0.001, stats={"steps": 5}), made_up(seconds=4, stats={"steps": 9000})
    late = made_up(**TIMED_OUT, stats={"steps": 10**6})
    assert cells(quick, slow, late) == ["2/3", "4.00 s", "9,000 steps", "2 feasible, 1 timed out"]
    assert cells(quick, late, late)[:2] == ["1/3", "> 10 s"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"status": "infeasible"}, ["1/1", "500 ms", "infeasible"]),
        ({"status": "unknown"}, ["0/1", "500 ms", "gave up"]),
        ({"status": "unknown", "stopped_by_the_limit": True}, ["0/1", "> 10 s", "timed out"]),
        ({"stats": {"cycles": 0, "branches": 1}}, ["1/1", "500 ms", "1 branch", "feasible"]),
        ({"seconds": 10.5}, ["0/1", "> 10 s", "timed out"]),
        ({"goal": "min", "objective": 7}, ["0/1", "500 ms", "not proved best; best 7"]),
        ({"goal": "min", "objective": 7, "status": "optimal"}, ["1/1", "500 ms", "optimal; best 7"]),
        ({"status": "skipped"}, ["-", "does not apply"]),
        ({"status": "error"}, ["0/1", "ERROR"]),
    ],
)
def test_each_ending_has_its_words(fields, expected):
    assert cells(made_up(**fields)) == expected


def test_several_problems_are_totalled():
    comparison = Comparison([made_up("p"), made_up("q", **TIMED_OUT), made_up("r", status="skipped")])
    assert re.search(r"all problems +s +1/2", str(comparison))


def optimum(value, **fields):
    return made_up(**{"status": "optimal", "goal": "min", "objective": value} | fields)


@pytest.mark.parametrize(
    ("runs", "contradict"),
    [
        ([made_up(), made_up(status="infeasible")], True),
        ([made_up(), made_up(status="infeasible", customised=True)], False),
        ([made_up(), made_up("other", status="infeasible")], False),
        ([made_up(status="unknown"), made_up(status="infeasible")], False),
        ([optimum(5), optimum(6)], True),
        ([optimum(10**15), optimum(10**15 + 1)], True),
        ([optimum(0.1 + 0.2), optimum(0.3)], False),
        ([optimum(5), optimum(6, customised=True)], False),
        ([optimum(5), optimum(6, status="feasible", bound=4)], False),
        ([optimum(5), optimum(4, status="feasible")], True),
        ([optimum(5), optimum(7, status="feasible", bound=6)], True),
        ([optimum(5, goal="max"), optimum(4, goal="max", status="feasible", bound=9)], False),
        ([optimum(5, goal="max"), optimum(6, goal="max", status="feasible")], True),
    ],
)
def test_contradictions(runs, contradict):
    comparison = Comparison(runs)
    assert len(comparison.contradictions) == contradict
    for text in (str(comparison), comparison.to_markdown(), comparison._repr_html_()):
        assert ("CONTRADICTION" in text) == contradict


def test_a_users_text_stays_text():
    label = "=1|<b>[x](y)\n\x1b[2J"
    comparison = Comparison([made_up(label, "@s", status="error", reason="<script>", objective=-3)])
    (row,) = csv.DictReader(io.StringIO(comparison.to_csv()))
    assert (row["problem"], row["strategy"], row["objective"]) == (f"'{label}", "'@s", "-3")
    assert r"| =1\|&lt;b>\[x\](y)" in comparison.to_markdown()
    assert not re.search("<b>|<script>", comparison._repr_html_() + comparison.to_markdown())
    assert "\x1b" not in str(comparison)
    assert comparison.to_frame().problem[0] == label


def test_csv_and_markdown_go_to_files(tmp_path):
    comparison = Comparison([made_up(stats={"steps": 3})])
    comparison.to_csv(tmp_path / "runs.csv")
    assert comparison.to_markdown(tmp_path / "table.md") == (tmp_path / "table.md").read_text()
    (row,) = csv.DictReader((tmp_path / "runs.csv").read_text("utf-8-sig").splitlines())
    assert (tmp_path / "runs.csv").read_bytes().startswith(codecs.BOM_UTF8)
    assert (list(row), row["stats"]) == (list(comparison.to_frame()), '{"steps": 3}')


def test_an_empty_comparison_can_be_read():
    assert Comparison([]).to_frame().empty
    assert str(Comparison([])).startswith("problem")
    with pytest.raises(InputError, match="nothing to plot"):
        Comparison([]).plot("size")


@pytest.fixture
def ax():
    return pytest.importorskip("matplotlib.figure").Figure().subplots()


def test_the_solved_plot_is_a_mean_over_seeds(ax):
    runs = [
        made_up("p", seconds=1),
        made_up("p", seconds=3),
        made_up("q", seconds=2),
        made_up("q", **TIMED_OUT),
    ]
    assert Comparison(runs).plot("solved", ax=ax) is ax
    assert ax.lines[0].get_xydata()[1:].tolist() == [[1, 0.5], [2, 1], [3, 1.5], [10, 1.5]]


def test_the_size_plot_keeps_unsolved_sizes_off_the_line(ax):
    runs = [made_up(size=25), made_up(size=64, status="unknown", seconds=0.1), made_up(size=400, **TIMED_OUT)]
    Comparison(runs).plot("size", ax=ax)
    line, hollow, _limit = ax.lines
    assert [seconds for seconds in line.get_ydata() if not math.isnan(seconds)] == [0.5]
    assert hollow.get_xydata().tolist() == [[64, 0.1], [400, 10]]


@pytest.mark.parametrize("kind", ["solved", "size"])
def test_a_legend_shows_any_label(ax, kind):
    Comparison([made_up(strategy=r"_$\oops$")]).plot(kind, ax=ax)
    ax.figure.savefig(io.BytesIO(), dpi=20)
    assert ax.get_legend().get_texts()[0].get_text() == r"_$\oops$"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["solved", "size"])
@pytest.mark.parametrize("fields", [{"status": "error"}, {"time_limit": 0}, {"time_limit": None}, TIMED_OUT])
def test_a_plot_copes_with_little_to_show(ax, kind, fields):
    Comparison([made_up(**fields)]).plot(kind, ax=ax)
    assert 0 < ax.get_xlim()[0] < ax.get_xlim()[1]
    ax.figure.draw_without_rendering()


def test_an_unknown_plot_is_refused():
    with pytest.raises(InputError, match='"pie" is not a kind of plot'):
        Comparison([made_up()]).plot("pie")
