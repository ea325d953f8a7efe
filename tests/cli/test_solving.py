"""The four solving commands, as a user types them."""

import re
from pathlib import Path

import pytest

from cpknight import KnightTour, load, solve


def test_a_tour_prints_as_it_does_in_python(cpknight):
    expected = solve(KnightTour(8, start="e4"), "warnsdorff")
    assert cpknight("tour 8x8 --start E4 --strategy warnsdorff") == (0, f"{expected}\n", "")


@pytest.mark.parametrize(
    ("line", "status", "text"),
    [
        ("tour 6 --closed", 0, "closed knight's tour of the 6x6 board"),
        ("tour 3x3 --closed", 3, "infeasible"),
        ("tour 8 --strategy first-move", 4, "unknown"),
        ("tour 30 --strategy backtracking --time-limit 0", 4, "time limit"),
        ("tour ring.txt --closed", 0, "with 1 hole"),
        ("tour 3 --without b2 --start 0,0 --end c2", 0, "from a3 to c2"),
        ("tour 3X4 --piece king", 0, "king's tour of the 3x4 board"),
        ("tour 4 --piece 0,1+knight", 0, "(0,1) leaper + knight"),
        ("tour 2x3x4", 0, "2x3x4 box"),
        ("tour torus:4", 0, "4x4 torus"),
        ("tour cylinder:3x5", 0, "3x5 cylinder"),
        ("tour mobius:3x5", 0, "3x5 Möbius strip"),
        ("tour klein:3x5", 0, "3x5 Klein bottle"),
        ("tour hexagon:4 --start -1,2 --without -3,0 -2,-1", 0, "from -1,2"),
        ("queens 3", 3, "infeasible"),
        ("queens 3 --number max", 0, "pieces 2"),
        ("queens 4 --placed b4", 0, "4  . Q . ."),
        ("queens 4 --blocked b4,c4", 3, "infeasible"),
        ("meet a1 --board 5 b3 c5", 0, "meet at b3"),
        ("meet a1 h8 --objective longest", 0, "longest 3"),
        ("meet a1 h8 --piece knight --piece bishop", 0, "total 1"),
        ("meet a1 b2 --board 3", 3, "infeasible"),
        ("hamilton towns.txt --start 3 --strategy backtracking", 0, "3 2 1 4 3"),
        ("hamilton towns.txt --path --start 1 --end 3", 3, "infeasible"),
        ("hamilton roads.csv --cheapest --start zürich", 0, "cost 12"),
        ("hamilton graphs.g6 --path --format graph6", 0, "graphs.g6, graph 3"),
        ("hamilton graphs.g6", 3, "graphs.g6, graph 2\ninfeasible"),
    ],
)
def test_answers_and_their_exit_statuses(cpknight, line, status, text):
    outcome = cpknight(line)
    assert (outcome.status, complaints(outcome)) == (status, [])
    assert text in outcome.out


def complaints(outcome):
    return [line for line in outcome.err.splitlines() if not re.match(r"cpknight: \S+: read \d", line)]


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("queens 8 --count", "92\n"),
        ("queens 3 --count", "0\n"),
        ("queens 6 --count --json", '{"format": 1, "count": 4}\n'),
        ("hamilton graphs.g6 --count", "1\n0\n1\n"),
        ("meet --cases cases.txt", "0\n2\n"),
        ("meet --cases cases.txt --objective longest --strategy bfs", "0\n1\n"),
    ],
)
def test_numbers_are_printed_bare(cpknight, line, printed):
    outcome = cpknight(line)
    assert (outcome.status, outcome.out, complaints(outcome)) == (0, printed, [])


def test_a_case_without_a_number_keeps_its_line(cpknight):
    assert cpknight("meet --cases - --board 3", stdin="a1 a1 b2\na1 a1 b3")[:2] == (3, "infeasible\n1\n")


def test_a_tsp_file_is_minimised_unasked(cpknight):
    points = "1 0 0\n2 3 4\n3 0 4\n4 3 0\n"
    tsp = f"TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{points}"
    (answer,) = cpknight("hamilton - --json", stdin=tsp).objects
    assert (answer["status"], answer["objective"]) == ("optimal", 14)


def test_a_size_comes_before_a_file_of_its_name_and_says_so(cpknight):
    Path("5").write_text("...\n.#.\n...\n")
    outcome = cpknight("tour 5")
    assert "5x5" in outcome.out
    assert "taken as a size" in outcome.err
    assert "3x3" in cpknight("tour ./5").out


def test_all_lists_each_solution(cpknight):
    assert cpknight("queens 6 --all").out.count("\n\n") == 3
    assert len({str(answer["solution"]) for answer in cpknight("queens 6 --all --json").objects}) == 4
    none = cpknight("queens 3 --all --json")
    assert (none.status, [answer["status"] for answer in none.objects]) == (3, ["infeasible"])


@pytest.mark.parametrize("flag", ["--count", "--all"])
def test_a_count_or_list_that_is_cut_short_says_so(cpknight, flag):
    outcome = cpknight(f"queens 30 {flag} --strategy backtracking --time-limit 0.01")
    assert outcome.status == 4
    assert "ran out" in outcome.err


def test_all_starts(cpknight):
    outcome = cpknight("tour 5x5 --all-starts")
    assert (outcome.status, "a tour from 13 of 25 squares" in outcome.out) == (0, True)
    answers = cpknight("tour 3x4 --all-starts --end a1 --json").objects
    assert len({tuple(answer["problem"]["start"]) for answer in answers}) == 11


@pytest.mark.parametrize(
    ("line", "name", "text"),
    [
        ("tour 5", "out.txt", "feasible"),
        ("tour 5", "out.SVG", "<svg"),
        ("queens 4 --strategy backtracking", "out.html", "<script"),
        ("hamilton towns.txt", "out.tour", "TOUR_SECTION"),
        ("queens 6 --count", "out.txt", "4\n"),
        ("tour 3x4 --all-starts", "out.txt", "from each square"),
        ("tour 3x4 --all-starts", "out.svg", "from each square"),
        ("tour 3x4 --all-starts --strategy backtracking", "out.html", "from each square"),
    ],
)
def test_output_saves_as_well_as_prints(cpknight, line, name, text):
    outcome = cpknight(f"{line} --output {name}")
    assert (outcome.status, bool(outcome.out)) == (0, True)
    assert text in Path(name).read_text(encoding="utf-8")


@pytest.mark.parametrize("line", ["tour 5", "hamilton graphs.g6", "queens 6 --all", "tour 3 --all-starts"])
def test_a_json_file_holds_all_that_json_prints(cpknight, line):
    assert cpknight(f"{line} --json --output out.json").out == Path("out.json").read_text()


def test_a_large_answer_is_summarised_on_screen_and_whole_in_the_file(cpknight):
    assert len(cpknight("tour 60 --strategy warnsdorff --output out.txt").out) < 1000
    assert len(Path("out.txt").read_text().split()) > 3600


def test_a_saved_result_loads(cpknight):
    cpknight("tour 5 --output out.json")
    assert load("out.json").problem == KnightTour(5)


def test_no_tour_leaves_the_tour_file_alone(cpknight):
    Path("out.tour").write_text("earlier")
    outcome = cpknight("tour 3 --output out.tour")
    assert (outcome.status, Path("out.tour").read_text()) == (3, "earlier")
    assert "not written" in outcome.err
