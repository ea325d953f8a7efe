"""Counts, sizes, effort and progress in a comparison."""

import random
from dataclasses import replace

import pytest
from matplotlib.figure import Figure

import cpknight as ck


@pytest.fixture(scope="module")
def runs_file(tmp_path_factory):
    rng, path = random.Random(0), tmp_path_factory.mktemp("runs") / "runs.jsonl"
    problems = {
        f"{size} towns": ck.HamiltonianCycle.from_matrix(
            [[rng.randrange(99) for _ in range(size)] for _ in range(size)]
        )
        for size in (6, 9)
    }
    ck.compare(
        problems,
        ["cpsat", ck.strategy("cpsat", formulation="mtz"), "cpmpy:choco", "cpsat:boolean"],
        runs=path,
    )
    return path


def test_the_frame_has_sizes_and_effort(runs_file):
    frame = ck.load(runs_file).to_frame().set_index(["problem", "strategy"]).loc["6 towns"]
    assert frame["status"].tolist() == ["optimal"] * 3 + ["skipped"]
    assert frame["variables"].tolist()[:3] == [30, 35, 30]
    assert frame["branches"].notna().tolist() == [True, True, False, False]
    assert (frame["build_seconds"] < frame["seconds"]).tolist()[:3] == [True] * 3


def test_progress_is_kept_and_plotted(runs_file):
    comparison = ck.load(runs_file)
    ax = comparison.plot("progress", problem="6 towns", ax=Figure().subplots())
    best = comparison.runs[0].objective
    assert [line.get_ydata()[-1] for line in ax.get_lines()] == [best] * 6
    assert "9 towns" in comparison.plot("progress", ax=Figure().subplots()).get_title()


def test_any_number_in_the_stats_is_plotted_against_size(runs_file):
    ax = ck.load(runs_file).plot("size", y="variables", ax=Figure().subplots())
    assert [list(each) for each in ax.get_lines()[0].get_data()] == [[6, 9], [30, 72]]


@pytest.mark.parametrize(
    ("kind", "settings", "named"),
    [
        ("size", {"y": "twigs"}, "twigs"),
        ("solved", {"y": "branches"}, "branches"),
        ("progress", {"problem": "7"}, "7"),
    ],
)
def test_a_bad_plot_is_refused(runs_file, kind, settings, named):
    with pytest.raises(ck.InputError, match=named):
        ck.load(runs_file).plot(kind, **settings)


def test_counts_are_compared_and_kept_apart_from_solving(tmp_path):
    problems = {"six": ck.Queens(6), "long": ck.KnightTour(ck.Board.rectangle(3, 60), closed=True)}
    ck.compare({"six": problems["six"]}, ["auto"], runs=tmp_path / "runs.jsonl")
    strategies = {"auto": "auto", "pairs": "cpsat:pairwise", "own": lambda problem, options: None}
    comparison = ck.compare(problems, strategies, task="count", runs=tmp_path / "runs.jsonl")
    assert comparison.to_frame()["count"].tolist() == [4, 4, None, ck.count(problems["long"]), None, None]
    assert "counted 4" in str(comparison)
    assert len(ck.load(tmp_path / "runs.jsonl").runs) == 7
    first, second, *_ = comparison.runs
    assert ck.Comparison([first, replace(second, count=5)]).contradictions == [
        "six: auto (seed 0) counts 4, but pairs (seed 0) counts 5"
    ]
    with pytest.raises(ck.InputError, match="list"):
        ck.compare(problems, task="list")
