"""Arguments that a reader can follow, rules that can be seen, maps, nets, and pages on small screens."""

import json
import random
import re

import networkx as nx
import pytest

import cpknight as ck
from cpknight.tours.pictures.starts import all_starts_page
from tests import brute_force, random_problems
from tests.drawing.examples import toured
from tests.drawing.test_pages import is_in_view, said
from tests.drawing.test_replay import press, slide
from tests.files import replay_page

CITIES = {
    "Tokyo": (35.7, 139.7),
    "Osaka": (34.7, 135.5),
    "Auckland": (-36.8, 174.8),
    "Honolulu": (21.3, -157.8),
    "Fiji": (-18.1, 178.4),
    "Samoa": (-13.8, -171.8),
}
ON_SCREEN = "path => parseFloat(getComputedStyle(path).strokeWidth) * path.getScreenCTM().a"


def argument(result):
    data = re.search(r'type="application/json">(.*?)</script>', replay_page(result))[1]
    return [sentence for sentence, _ in json.loads(data)["runs"][0]["argument"]]


def by_cases(problem):
    """What a page says if it is told, rightly or not, that a search with the user's rules found nothing."""
    return argument(ck.Result(status="infeasible", problem=problem, customised=True, conflict=("a rule",)))


@pytest.mark.parametrize(
    ("problem", "failures"),
    [
        (ck.Queens(2), 2),
        (ck.Queens(3), 3),
        (ck.Queens(4, placed=["a1"]), 2),
        (ck.KnightTour(ck.Board.rectangle(3, 8), closed=True), 7),
    ],
)
def test_a_small_search_is_played_case_by_case(visit, problem, failures):
    page = visit(replay_page(ck.solve(problem)))
    steps = page.locator("#argument li").all_inner_texts()
    assert sum(step.endswith(" fails.") for step in steps) == failures
    assert press(page, "Home", "ArrowRight") == steps[0]
    scenes = {page.inner_html("#scene") for _ in steps[1:] if press(page, "ArrowRight")}
    assert said(page) == "Every case has failed, and there are no others."
    assert len(scenes) > failures


@pytest.mark.parametrize("seed", range(120))
def test_cases_are_told_just_when_there_is_no_tour(seed):
    rng = random.Random(seed)
    graph = nx.gnp_random_graph(rng.randint(3, 6), rng.uniform(0.3, 0.7), seed, rng.random() < 0.4)
    kind = rng.choice([ck.HamiltonianCycle, ck.HamiltonianPath])
    ends = dict([("start", 0), ("end", 1)][: rng.randint(0, 2 - kind.closed)])
    required = rng.sample(list(graph.edges), min(rng.randint(0, 2), len(graph.edges)))
    walks = brute_force.tour_sequences(graph, closed=kind.closed, visits_all=True, **ends)
    tours = [ck.Tour(walk, kind.closed) for walk in walks]
    problem = kind(graph, required=required, **ends)
    assert bool(by_cases(problem)) != any(map(problem.accepts, tours))


@pytest.mark.parametrize("seed", range(60))
def test_cases_are_never_told_of_queens_that_fit(seed):
    problem = random_problems.queens(random.Random(seed))
    assert not (by_cases(problem) and ck.count(problem))


@pytest.mark.parametrize(
    "problem",
    [
        ck.Queens(ck.Board.torus(6)),
        ck.Queens(ck.Board.torus(9)),
        ck.KnightTour(ck.Board.rectangle(3, 6), closed=True),
        ck.KnightTour(ck.Board.rectangle(3, 5)),
    ],
)
def test_the_sums_of_an_argument_are_worked_and_right(problem):
    text = " ".join(argument(ck.solve(problem))).replace("\N{MULTIPLICATION SIGN}", "*").replace("²", "**2")
    term = r"(?:\d+ \* )?(?:\(-\d+\)|\d+(?:\*\*2)?)"
    sums = re.findall(rf"({term}(?: \+ {term})*) = ({term}(?: \+ {term})*)", text)
    assert len(sums) >= 2
    assert all(eval(left) == eval(right) for left, right in sums)


@pytest.mark.parametrize("side", [8, 60])
def test_a_required_move_lies_above_the_tour_at_any_zoom(visit, side):
    page = visit(replay_page(ck.solve(ck.KnightTour(side, required=[("d4", "e6")]))))
    on_top = """path => {
        const { x, y, width, height } = path.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === path;
    }"""
    band = page.locator('.rules path[stroke="#f5d565"]')
    assert band.evaluate(on_top)
    width = band.evaluate(ON_SCREEN)
    assert page.locator(".rules circle").count() == 2 * (side == 60)
    press(page, "i", "i")
    assert band.evaluate(ON_SCREEN) > 3 * width


def test_a_tour_of_the_pacific(visit):
    result = ck.solve(ck.HamiltonianCycle.from_points(CITIES, metric="haversine"))
    page = visit(replay_page(result))
    assert page.inner_text("#findings") == f"cost {round(result.objective)} km"
    assert page.locator("#stops li").all_inner_texts() == [*result.solution.nodes, result.solution.nodes[0]]
    east = {name: page.locator("#stage text", has_text=name).bounding_box()["x"] for name in CITIES}
    assert east["Tokyo"] < east["Fiji"] < east["Honolulu"]
    line = page.locator("#scene .lines path").first
    assert (width := line.evaluate(ON_SCREEN)) > 1.8
    press(page, "i", "i")
    assert line.evaluate(ON_SCREEN) == pytest.approx(width, rel=0.01)


def test_a_tour_round_the_world_leaves_by_one_side_of_the_map():
    equator = ck.HamiltonianCycle.from_points(
        [(5, east) for east in (-170, -60, 30, 130)], metric="haversine"
    )
    assert "round the back of the globe" in ck.draw(ck.solve(equator))


def test_a_loose_end_names_the_step_where_the_move_comes_back(visit):
    page = visit(replay_page(ck.solve(ck.KnightTour(ck.Board.cube(4)))))
    posts = list(map(int, page.locator('[data-marks="signposts"] text').all_text_contents()))
    assert len(posts) > 20
    assert all(to == back + 1 for to, back in zip(posts[::2], posts[1::2], strict=True))
    slide(page, posts[0])
    assert page.locator("#scene [stroke-dasharray]").count() == 1


def test_a_zoomed_view_has_coordinates_and_follows_the_knight(visit):
    page = visit(replay_page(ck.solve(ck.KnightTour(100))))
    press(page, "i", "i", "i")
    for step in (1, 2_000, 7_000):
        slide(page, step)
        [square] = re.findall(r": ([a-z]+)(\d+)", said(page))
        assert set(square) <= set(page.locator("#rulers text").all_text_contents())
        assert str(step) in page.locator("#scene text").all_text_contents()


@pytest.fixture(scope="module")
def starts():
    return all_starts_page([toured(ck.KnightTour(5, start=square)) for square in ("a1", "c3", "e5")])


@pytest.mark.parametrize("size", [(844, 390), (667, 375)])
def test_a_phone_on_its_side_shows_the_board_and_the_controls(visit, starts, size):
    page = visit(starts, size)
    assert all(is_in_view(page, part) for part in ("#stage", "#squares", "#play", "#speed", "#fit"))
    stage = page.locator("#stage").bounding_box()
    assert min(stage["width"], stage["height"]) > 190


def test_the_speed_is_kept_and_back_goes_to_the_start_before(visit, starts):
    page = visit(starts)
    page.select_option("#speed", "300")
    for square in ("c3", "e5"):
        page.get_by_role("button", name=f"{square}: tour").click()
    assert page.input_value("#speed") == "300"
    for square in ("c3", "a1"):
        page.go_back()
        page.wait_for_function(
            "end => document.getElementById('headline').textContent.endsWith(end)", arg=square
        )
    whole = page.get_attribute("#stage svg", "viewBox")
    page.dblclick("#back")
    assert int(page.input_value("#position")) == int(page.get_attribute("#position", "max")) - 2
    page.dispatch_event("#stage svg", "dblclick")  # As if the board had scrolled under the second tap.
    assert page.get_attribute("#stage svg", "viewBox") == whole
    page.dblclick("#stage svg")
    assert page.get_attribute("#stage svg", "viewBox") != whole


def test_names_are_as_typed_and_a_long_one_does_not_shrink_the_graph(visit):
    names = ["\u0645\u06cc\u200c\u062e\u0648", "\U0001f469\u200d\U0001f467", "St\xa0Ives", "d", "e", "f"]

    def page_for(names):
        return visit(replay_page(ck.solve(ck.HamiltonianCycle(nx.cycle_graph(names)))), (375, 667))

    page = page_for(names)
    assert set(names) <= set(page.locator("#stage text").all_text_contents())
    width = page.locator("#scene .lines").bounding_box()["width"]
    page = page_for([*names[:-1], "a very long name " * 10])
    assert page.locator("#scene .lines").bounding_box()["width"] > 0.9 * width


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize(("side", "number", "pages"), [(6, 7, 3), (8, 4, 2), (14, 2, 2)])
def test_sheets_fit_their_paper(visit, tmp_path, paper, side, number, pages):
    ck.save([ck.Queens(side, placed=[(0, 1)])] * number, path := tmp_path / "sheets.html")
    printed = visit(path.read_text(encoding="utf-8")).pdf(format=paper)
    assert len(re.findall(rb"/Type\s*/Page\b", printed)) == pages
