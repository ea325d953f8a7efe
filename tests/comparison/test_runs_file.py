"""Nothing is lost, and nothing is run twice."""

import json
import shutil
from pathlib import Path

import pytest

from cpknight import Comparison, InputError, KnightTour, Meeting, Queens, Result, compare, load, save, solve
from cpknight.comparison.runs_file import RunsFile, read_runs
from tests.comparison.helpers import made_up

pytestmark = pytest.mark.usefixtures("warm_workers")

FORMAT_1 = Path(__file__).with_name("format-1.jsonl")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "runs.jsonl"


def kinds(file):
    return [json.loads(line)["kind"] for line in file.read_text().splitlines()]


def queens(file, size=6, strategies=("backtracking",), **keywords):
    return compare({"queens": Queens(size)}, strategies, runs=file, **keywords)


def test_only_the_missing_runs_are_made(file):
    first = queens(file, seeds=range(2)).to_frame()
    more = queens(file, strategies=["cpsat", "backtracking"], seeds=range(3)).to_frame()
    assert kinds(file) == ["cpknight-runs", "environment", *["run"] * 6]
    assert more.seconds.tolist()[3:5] == first.seconds.tolist()
    assert len(queens(file).to_frame()) == 1


def test_a_file_loads_as_the_comparison_that_wrote_it(file):
    problems = {"b": Queens(6), "a": Meeting(5, ["a1", "e5"])}
    comparison = compare(problems, ["cpsat", "bfs"], seeds=[1, 0], runs=file)
    loaded = load(file)
    assert loaded.to_frame().equals(comparison.to_frame())
    assert str(loaded) == str(comparison)
    assert loaded.environments == comparison.environments
    assert {"python", "cpknight", "ortools"} <= loaded.environments[0]["versions"].keys()


@pytest.mark.parametrize(
    ("change", "labels"),
    [
        ({"size": 5}, ["queens (2)", "backtracking"]),
        ({"time_limit": 11}, ["queens", "backtracking (2)"]),
        (
            {"strategies": {"backtracking": lambda p, o: Result(status="unknown")}},
            ["queens", "backtracking (2)"],
        ),
    ],
)
def test_a_changed_run_is_made_again_and_loads_apart(file, change, labels):
    queens(file)
    queens(file, **change)
    assert load(file).to_frame()[["problem", "strategy"]].values.tolist() == [
        ["queens", "backtracking"],
        labels,
    ]


@pytest.mark.parametrize("lost", [1, 2, 40])
def test_a_torn_last_line_costs_at_most_that_run(file, lost):
    kept = queens(file, seeds=range(2)).to_frame().seconds[0]
    file.write_bytes(file.read_bytes()[:-lost])
    assert len(load(file).to_frame()) == (2 if lost == 1 else 1)
    assert queens(file, seeds=range(3)).to_frame().seconds[0] == kept
    assert kinds(file).count("run") == 3


@pytest.mark.parametrize("start", ["", '{"kind": "cpkn'])
def test_a_file_that_was_cut_short_in_its_header_is_started_afresh(file, start):
    file.write_text(start)
    queens(file)
    assert kinds(file) == ["cpknight-runs", "environment", "run"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"my thesis", "not a runs file"),
        (b'{"format": 1, "status": "unknown"}\n', "not a runs file"),
        (b"\n\x89PNG\x00", "not a runs file"),
        (b'{"kind": "cpknight-runs", "format": 2}\n', "has format 2"),
        (b'{"kind": "cpknight-runs", "format": 1}\n{"ki\n{}\n', "line 2: this is not a JSON object"),
        (b'{"kind": "cpknight-runs", "format": 1}\nmy note', "line 2: this is not a JSON object"),
        (b'{"kind": "cpknight-runs", "format": 1}\n{"kind": "run"}\n', "line 2: the run has no"),
    ],
)
def test_any_other_file_is_left_alone(file, content, message):
    file.write_bytes(content)
    with pytest.raises(InputError, match=message):
        queens(file)
    with pytest.raises(InputError, match=message):
        save(Comparison([made_up()]), file)
    assert file.read_bytes() == content


def test_a_value_of_the_wrong_type_is_named(file):
    save(Comparison([made_up(seconds=0.5)]), file)
    file.write_text(file.read_text().replace("0.5", '"soon"'))
    with pytest.raises(InputError, match='line 2: "soon" cannot be a run\'s seconds'):
        load(file)


def test_what_a_later_release_adds_is_passed_over(file):
    save(Comparison([made_up()]), file)
    file.write_text(file.read_text().replace('"seed"', '"joules": 3, "seed"') + '{"kind": "remark"}\n')
    assert load(file).to_frame().seconds.tolist() == [0.5]


def test_saving_adds_to_a_runs_file(file):
    for seeds in ([0, 1], [1, 2]):
        save(Comparison(made_up(seed=seed) for seed in seeds), file)
    assert kinds(file).count("run") == 3
    assert load(file).to_frame().seed.tolist() == [0, 1, 2]


def test_results_and_comparisons_do_not_take_each_others_files(tmp_path):
    result = solve(Queens(4), "backtracking")
    save(result, tmp_path / "result.json")
    assert load(tmp_path / "result.json").solution == result.solution
    with pytest.raises(InputError, match=r"\.jsonl"):
        save(Comparison([made_up()]), tmp_path / "result.json")
    queens(tmp_path / "runs.json")
    with pytest.raises(InputError, match="holds the runs"):
        save(result, tmp_path / "runs.json")


def test_format_1_still_loads():
    frame = load(FORMAT_1).to_frame()
    assert frame.status.tolist() == ["infeasible", "skipped", "optimal", "optimal"]
    assert frame.objective.tolist()[2:] == [6, 6]


def test_runs_by_an_earlier_release_are_kept_and_made_again(file):
    shutil.copy(FORMAT_1, file)
    problems = {"3x3": KnightTour(3, closed=True), "corners": Meeting(8, ["a1", "h8"])}
    assert len(compare(problems, ["auto", "bfs"], runs=file).to_frame()) == 4
    assert file.read_bytes().startswith(FORMAT_1.read_bytes())
    assert sorted(load(file).to_frame().strategy) == sorted(["auto", "bfs", "auto (2)", "bfs (2)"] * 2)


def test_a_run_is_made_again_once_a_solver_has_changed(file):
    version = queens(file).environments[0]["versions"]["ortools"]
    file.write_text(
        file.read_text()
        .replace(version, "9.0")
        .replace('"id": "', '"id": "old')
        .replace('"environment": "', '"environment": "old')
    )
    assert queens(file).environments[0]["versions"]["ortools"] == version
    queens(file)
    assert kinds(file).count("run") == 2


def test_a_runs_file_serves_one_comparison_at_a_time(tmp_path):
    path = tmp_path / "runs.jsonl"
    with RunsFile(path):
        before = path.read_bytes()
        with pytest.raises(InputError, match="another comparison is using this runs file"):
            compare([Queens(4)], ["backtracking"], runs=tmp_path / "." / "runs.jsonl")
        assert path.read_bytes() == before
        assert read_runs(path) == []
    with RunsFile(path) as file:
        assert file.runs == []
    assert list(tmp_path.iterdir()) == [path]
