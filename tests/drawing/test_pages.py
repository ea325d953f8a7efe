"""The pages as a student meets them, in a real browser. Tests share a page load where they can."""

import re
from dataclasses import replace
from itertools import combinations

import networkx as nx
import pytest

from cpknight import Board, HamiltonianCycle, KnightTour, Meeting, Queens, Result, Tour, solve
from cpknight.tours.pictures.starts import all_starts_page
from tests.drawing.examples import met, refuted, stuck, toured
from tests.drawing.test_replay import press, slide, steps_shown
from tests.files import replay_page

PHONE = (375, 667)


def said(page):
    return page.text_content("#commentary")


def wait_until_said(page, words):
    page.wait_for_function(
        "words => document.getElementById('commentary').textContent.includes(words)", arg=words
    )


def is_in_view(page, selector):
    box, window = page.locator(selector).bounding_box(), page.viewport_size
    return (
        box["y"] >= 0
        and box["y"] + box["height"] <= window["height"]
        and box["x"] + box["width"] <= window["width"]
    )


@pytest.fixture(scope="module")
def starts():
    """Searches from a1, c3 and b1: a long one, a short one, and one that finds nothing."""
    long = toured(
        KnightTour(5, start="a1"), stats={"search": [20] + [11, ~11] * 9_000, "search_capped": True}
    )
    none = Result(
        status="infeasible", problem=KnightTour(5, start="b1"), reason="no tour", stats={"search": [21, ~21]}
    )
    return all_starts_page([long, toured(KnightTour(5, start="c3")), none])


def test_a_page_that_says_no_walks_through_the_argument(visit):
    removed = ["a3", "c3", "e3", "g3", "b2", "d2", "f2", "h2"]
    page = visit(
        replay_page(refuted(KnightTour(Board.rectangle(4, 8), closed=True), "separator", nodes=removed))
    )
    assert page.inner_text("#headline") == "There is no closed tour"
    steps = page.locator("#argument li").all_inner_texts()
    phrases = ["Take out these 8 squares", "falls into 9 groups", "lands on one of the 8", "9 groups needs 9"]
    assert all(phrase in step for phrase, step in zip(phrases, steps, strict=True))
    assert set(page.locator("#scene text").all_text_contents()) == {"\N{MULTIPLICATION X}"}
    colours = "paths => new Set(paths.map(path => path.getAttribute('stroke'))).size"
    assert page.locator("#scene > path").evaluate_all(colours) == 9 + 1
    page.click("#play")
    wait_until_said(page, steps[0])
    assert page.locator("#scene > path").evaluate_all(colours) == 1
    assert press(page, "ArrowRight") == page.inner_text('#argument [aria-current="true"]') == steps[1]
    page.get_by_role("button", name=phrases[2]).click()
    assert said(page) == steps[2]


def test_a_search_that_finds_nothing_is_followed_by_the_reason(visit, starts):
    page = visit(starts)
    page.get_by_role("button", name="b1: impossible").click()
    wait_until_said(page, "The board has 13 light squares and 12 dark ones")
    assert press(page, "Home", "ArrowRight", "ArrowRight") == "Retreat from b1"
    assert "starts on b1, which is dark" in press(page, "End")
    assert page.inner_text("#findings") == "no tour"


def test_the_speed_suits_the_run_and_the_page_opens_on_a_short_one(visit, starts):
    page = visit(starts)
    assert page.inner_text("#headline").endswith("from c3")
    assert page.input_value("#speed") == "4"
    page.get_by_role("button", name="a1: tour").click()
    assert int(page.get_attribute("#position", "max")) / int(page.input_value("#speed")) < 30


def test_space_plays_the_focused_square_and_never_repeats_a_button(visit, starts):
    page = visit(starts)
    page.get_by_role("button", name="a1: tour").press("Space")
    assert (page.inner_text("#headline")[-2:], page.text_content("#play")) == ("a1", "Pause")
    page.get_by_role("button", name="c3: tour").press("Space")
    slide(page, 9)
    page.click("#back")
    press(page, "Space")
    assert page.text_content("#play") == "Pause"
    assert int(page.input_value("#position")) >= 8


def test_a_tapped_square_plays_in_view_and_targets_are_large(visit, starts):
    page = visit(starts)
    for width, height in [(1170, 700), (900, 600), (690, 500), PHONE]:
        page.set_viewport_size({"width": width, "height": height})
        page.get_by_role("button", name="c3: tour").click()
        assert is_in_view(page, "#stage")
        assert is_in_view(page, "#play")
    sides = "all => all.map(one => one.getBoundingClientRect()).map(box => Math.min(box.width, box.height))"
    assert min(page.locator('button, select, input, [role="button"]').evaluate_all(sides)) >= 44


def test_a_large_board_fills_the_window_and_zooms_and_pans(visit):
    snake = [(row, column if row % 2 else 99 - column) for row in range(100) for column in range(100)]
    page = visit(replay_page(Result(status="unknown", problem=KnightTour(100), partial=Tour(snake))))
    assert page.locator("#scene .lines").bounding_box()["width"] > 620
    assert steps_shown(page) == 0
    press(page, "i", "i", "i")
    in_the_middle = page.locator("#scene text").all_text_contents()
    assert "5050" in in_the_middle
    assert len(in_the_middle) < 500
    page.mouse.move(800, 100)
    page.mouse.down()
    page.mouse.move(800, 700)
    page.mouse.up()
    assert max(map(int, page.locator("#scene text").all_text_contents())) < 5050
    press(page, "0")
    assert steps_shown(page) == 0


def test_the_numbers_on_30x30_can_be_read(visit):
    page = visit(replay_page(stuck(KnightTour(30))))
    size = "text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
    assert page.locator("#scene text").last.evaluate(size) > 8


def test_long_names_stay_different_and_inside_the_picture(visit):
    names = [f"Regional distribution centre {number}, northern approach road" for number in range(19)]
    names += [
        "W" * 40,
        "東京都千代田区丸の内一丁目" * 3,
        "x" * 30,
        "x" * 31,
        "Manchester Piccadilly station, platform 1",
    ]
    page = visit(replay_page(toured(HamiltonianCycle(nx.cycle_graph(names)))))
    labels = page.locator("#stage svg > g:last-child text")
    assert len(set(labels.all_text_contents())) == len(names)
    is_inside = """text => {
        const [box, frame] = [text.getBBox(), text.ownerSVGElement.viewBox.baseVal];
        return box.x >= 0 && box.x + box.width <= frame.width;
    }"""
    assert all(labels.evaluate_all(f"texts => texts.map({is_inside})"))
    boxes = labels.evaluate_all(
        "all => all.map(text => text.getBBox()).map(box => [box.x, box.y, box.width])"
    )
    for (x, y, width), (other_x, other_y, other_width) in combinations(boxes, 2):
        assert abs(y - other_y) >= 12 or x + width <= other_x or other_x + other_width <= x


def test_the_dark_theme_and_the_legend_during_play(visit):
    page = visit(replay_page(solve(Queens(4), "backtracking", record=True)))
    slide(page, 2)
    assert "a small dot: a queen attacks that square" in page.inner_text("#legend")
    assert page.is_visible("#legend")
    style = (
        "() => [getComputedStyle(document.body).backgroundColor, getComputedStyle(stage.firstChild).filter]"
    )
    assert page.evaluate(style) == ["rgb(255, 255, 255)", "none"]
    page.emulate_media(color_scheme="dark")
    background, picture = page.evaluate(style)
    page.emulate_media(color_scheme="light")
    assert max(map(int, re.findall(r"\d+", background))) < 40
    assert "invert" in picture


def commentaries(page):
    return page.evaluate("""() => Array.from({length: Number(position.max) + 1}, (_, moment) => {
        position.value = moment;
        position.dispatchEvent(new Event("input"));
        return commentary.textContent;
    })""")


def test_a_stuck_walk_says_dead_end_once(visit):
    result = solve(KnightTour(5, start="b1"), "warnsdorff", record=True)
    told = commentaries(visit(replay_page(result)))
    assert [words for words in told if "dead end" in words] == [told[-2]]


def test_a_closed_tours_last_move_is_a_step(visit):
    page = visit(replay_page(toured(KnightTour(Board.rectangle(3).without(["b2"]), closed=True, start="a1"))))
    assert [words[:7] for words in commentaries(page)[-3:]] == ["Step 8:", "Back to", "The res"]
    slide(page, 9)
    assert (
        sum(
            path.count("M")
            for path in page.locator("#scene .lines path").evaluate_all(
                "all => all.map(path => path.getAttribute('d'))"
            )
        )
        == 8
    )


def test_hexagons_show_their_coordinates(visit):
    page = visit(replay_page(stuck(KnightTour(Board.hexagon(3)))))
    assert {"-2,0", "0,0", "2,-2"} <= set(page.locator("#stage text").all_text_contents())


def test_a_meetings_total_has_a_unit(visit):
    assert (
        visit(replay_page(met(Meeting(8, ["a1", "h8"]), (3, 4)))).inner_text("#findings") == "total 6 moves"
    )


def test_players_in_a_notebook_leave_each_other_alone(visit):
    results = [solve(problem, "backtracking", record=True) for problem in (Queens(4), Queens(5))]
    assert replace(results[0], stats={})._repr_html_() is None
    page = visit("<!doctype html>" + "".join(result._repr_html_() for result in results))
    first, second = (page.frame_locator(f"iframe >> nth={number}") for number in range(2))
    first.locator("#first").click()
    page.keyboard.press("ArrowRight")
    assert first.locator("#commentary").text_content() == "Put a queen on a4"
    assert second.locator("#commentary").text_content() == "The result"
