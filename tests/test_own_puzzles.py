"""A genre of one's own: making a puzzle of it, drawing it, and printing sheets."""

import random
import re
from dataclasses import dataclass
from itertools import permutations
from xml.etree import ElementTree

import networkx as nx
import pytest

import cpknight as ck
from cpknight.cli import main

BOARD = ck.Board.rectangle(3)


@dataclass(frozen=True)
class Order(ck.Problem):
    """Fill in 1 to 5, so that <each> sign holds.

    This paragraph is not for the sheet.
    """

    pairs: tuple

    def model(self):
        model = ck.Model()
        numbers = [model.cp.new_int_var(1, 5, f"number {place}") for place in range(5)]
        model.track("numbers", numbers)
        model.cp.add_all_different(numbers)
        for small, large in self.pairs:
            with model.rule(f"{small}<{large}"):
                model.cp.add(numbers[small] < numbers[large])
        return model

    def picture(self, solution):
        numbers = solution["numbers"] if solution else "?????"
        return ck.draw(
            ck.Board.rectangle(1, 5), labels={(0, at): n for at, n in enumerate(numbers)}, fills={}
        )


def every_pair(order):
    return Order(tuple((a, b) for a, b in permutations(range(5), 2) if order.index(a) < order.index(b)))


def texts(picture):
    return [each.text for each in ElementTree.fromstring(picture).iter() if each.tag.endswith("text")]


def length_of_outlines(picture):
    [path] = re.findall(r'd="([^"]*)"[^>]*data-marks="regions"', picture)
    return path.count("M")


@pytest.mark.parametrize("seed", range(5))
def test_just_the_neighbours_in_an_order_are_needed(seed):
    order = random.Random(seed).sample(range(5), 5)
    model = every_pair(order).model()
    for given in (model, every_pair(order)):
        puzzle = ck.make_puzzle(given, seed=seed)
        assert set(puzzle.rules) == {f"{order[at]}<{order[at + 1]}" for at in range(4)}
        assert [result.values for result in puzzle.solutions()] == [model.solve().values]
    assert len(model.rules) == 10
    assert str(puzzle).count("<") == 4


def test_a_made_model_is_open_to_more_rules_and_loses_assumptions_and_intervals_too():
    model = ck.Queens(4).model()
    first, span = model.queen("a2"), model.cp.new_fixed_size_interval_var(model.column(0), 1, "")
    with model.rule("assumed"):
        model.cp.add_assumption(first)
    with model.rule("interval"):
        in_the_way = model.cp.new_fixed_size_interval_var(2, 1, "")
    model.cp.add_no_overlap([span, in_the_way])
    puzzles = [ck.make_puzzle(model, seed=seed) for seed in range(8)]
    assert {tuple(puzzle.rules) for puzzle in puzzles} == {("assumed",), ("interval",)}
    for puzzle in puzzles:
        assert ck.count(puzzle) == puzzle.count() == 1
        assert ck.count(puzzle.keeping([])) == 2
        with puzzle.rule("no"):
            puzzle.cp.add(puzzle.queen("a2") == 0)
        assert set(ck.solve(puzzle).conflict) == set(puzzle.rules)


def test_a_model_without_just_one_solution_is_refused():
    with pytest.raises(ck.InputError, match="more than one solution"):
        ck.make_puzzle(Order(((0, 1),)))
    with pytest.raises(ck.InputError, match=r'no solution.*"0<1" and "1<0" cannot hold'):
        ck.make_puzzle(Order(((0, 1), (1, 0), (2, 3))).model())
    with pytest.raises(ck.InputError, match="objective"):
        ck.make_puzzle(ck.LongestPath(3).model())


def test_a_problems_own_picture_serves_draw_save_and_notebooks(tmp_path):
    problem = every_pair([4, 3, 2, 1, 0])
    result = ck.solve(problem)
    assert texts(ck.draw(problem)) == texts(problem._repr_svg_()) == ["?"] * 5
    ck.save(result, tmp_path / "x.svg")
    assert texts((tmp_path / "x.svg").read_text()) == texts(result._repr_svg_()) == list("54321")
    ck.save(result, tmp_path / "x.html")
    assert ck.draw(result) in (tmp_path / "x.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("board", "sides_inside"), [(BOARD, 12), (ck.Board.hexagon(2), 12), (ck.Board.triangle(3), 9)]
)
def test_regions_are_outlined_on_any_lattice(board, sides_inside):
    whole = length_of_outlines(ck.draw(board, regions=dict.fromkeys(board, "all")))
    apart = length_of_outlines(ck.draw(board, regions={cell: cell for cell in board}))
    assert apart - whole == 2 * sides_inside


@pytest.mark.parametrize("place", [BOARD, nx.grid_2d_graph(3, 3), ck.KnightTour(3), ck.Board.torus(3)])
def test_every_marking_shows(place):
    corner, middle, side = (0, 0), (1, 1), (0, 1)
    markings = [
        {"fills": {corner: "gold"}},
        {"fills": {corner: "#abc"}},
        {"regions": {corner: 1, side: 1}},
        {"paths": [[corner, side]]},
        {"paths": [[corner, side], [middle]]},
        {"paths": [ck.Tour([corner, side, middle], closed=True)]},
        *(
            {"marks": {middle: mark}}
            for mark in ("circle", "disc", "cross", ck.QUEEN, ck.ROOK, (ck.QUEEN, "white"))
        ),
        {"labels": {middle: "<&>"}, "fills": {}},
    ]
    pictures = [ck.draw(place, **each) for each in markings]
    assert len({ck.draw(place), *pictures}) == len(markings) + 1
    assert [text for picture in pictures for text in texts(picture)].count("<&>") == 1


def test_a_tour_or_a_placement_is_drawn_on_its_board():
    tour, cells = ck.Tour(["a1", "b3", "c1"]), ["a1", "b3"]
    assert ck.draw(tour, on=BOARD) == ck.draw(BOARD, paths=[tour.nodes])
    assert ck.draw(ck.Placement(cells), on=BOARD) == ck.draw(BOARD, marks=dict.fromkeys(cells, ck.QUEEN))


@pytest.mark.parametrize(
    ("item", "keywords", "named"),
    [
        (BOARD, {"fills": {"a1": "blu"}}, "blu"),
        (BOARD, {"fills": {"a1": "url(x.svg)"}}, "url"),
        (BOARD, {"fills": {"a1": "rgb(1)"}}, "rgb"),
        (BOARD, {"fills": {"z9": "red"}}, "z9"),
        (BOARD, {"regions": ["AAB"]}, "AAB"),
        (BOARD, {"regions": {"a1": [1]}}, "a1"),
        (BOARD, {"paths": ["a1", "b1"]}, "a1"),
        (BOARD, {"paths": [(0, 0), (0, 1)]}, "0"),
        (BOARD, {"paths": 7}, "7"),
        (BOARD, {"marks": {"a1": "star"}}, "star"),
        (BOARD, {"on": BOARD}, "on="),
        (ck.Tour(["a1"]), {}, "on="),
        (nx.path_graph(2), {"marks": {5: "disc"}}, "5"),
    ],
)
def test_a_bad_marking_is_named(item, keywords, named):
    with pytest.raises(ck.InputError, match=named):
        ck.draw(item, **keywords)


def test_sheets_have_the_rules_then_the_puzzles_and_only_then_the_answers(tmp_path):
    queens = ck.make_puzzle(ck.Queens(6))
    ck.save([every_pair([4, 3, 2, 1, 0]), Order(()), queens], path := tmp_path / "sheets.html")
    puzzles, answers = path.read_text(encoding="utf-8").split("Answers")
    assert puzzles.count("Fill in 1 to 5, so that &lt;each&gt; sign holds.<") == 1
    assert "Place 6 queens" in puzzles
    assert (puzzles.count("<svg"), answers.count("<svg"), answers.count("one of several")) == (3, 3, 1)
    assert ">5<" in answers.partition("</svg>")[0]
    assert ">5<" not in puzzles.partition("</svg>")[0]
    assert "no two attack" in " ".join(texts(ck.draw(queens)))


@pytest.mark.parametrize(
    ("puzzles", "words"),
    [([], "empty"), ([ck.Queens(4), ck.Queens(3)], "puzzle 2"), ([ck.Model()], "picture")],
)
def test_bad_sheets_are_refused(puzzles, words, tmp_path):
    with pytest.raises(ck.InputError, match=words):
        ck.save(puzzles, tmp_path / "sheets.html")
    assert list(tmp_path.iterdir()) == []


def test_the_command_prints_different_puzzles(tmp_path, capsys):
    path = tmp_path / "sheets.html"
    assert main(["puzzle", "tour", "5", "--number", "3", "--output", str(path)]) == 0
    assert len(set(capsys.readouterr().out.strip("\n").split("\n\n"))) == 3
    assert path.read_text(encoding="utf-8").count("<svg") == 6
    assert main(["puzzle", "queens", "4", "--puzzles", "9"]) == 2
    assert "only 8 different puzzles" in capsys.readouterr().err
    assert main(["puzzle", "tour", "5", "--number", "2", "--output", str(tmp_path / "x.svg")]) == 2


class Cornered(ck.Queens):
    """One stands in a corner."""

    def model(self):
        model = super().model()
        model.cp.add(model.queen("a1") == 1)
        return model


@pytest.mark.parametrize(
    ("puzzle", "words"),
    [
        (ck.Queens(ck.Board.torus(5)), "torus, where a move may leave by one edge"),
        (Cornered(5), "attack each other.* One stands in a corner"),
        (ck.HamiltonianCycle(nx.cycle_graph(4, nx.DiGraph)), "arrow"),
    ],
)
def test_a_sheet_tells_the_rules_that_its_picture_does_not_show(puzzle, words, tmp_path):
    ck.save(puzzle, path := tmp_path / "sheet.html")
    assert re.search(f'class="rules">[^<]*{words}', path.read_text(encoding="utf-8"))


def test_a_forgotten_track_and_an_unknown_rule_are_refused():
    with pytest.raises(ck.InputError, match="track"):
        ck.make_puzzle(ck.Model())
    with pytest.raises(ck.InputError, match="1<0"):
        Order(((0, 1),)).model().keeping(["1<0"])


@pytest.mark.parametrize("path", [["e1", "a1"], ["e1", "a3"]])
@pytest.mark.parametrize("fills", [None, {}])
def test_a_step_or_a_leap_goes_round_a_glued_edge(path, fills):
    assert "round an edge" in ck.draw(ck.Board.torus(5), paths=[path], fills=fills)
