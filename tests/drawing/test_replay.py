"""The replay page, in a real browser where there is one."""

import re
from dataclasses import replace

import networkx as nx
import pytest

from cpknight import Board, HamiltonianPath, InputError, KnightTour, Meeting, Queens, Result, solve
from cpknight.tours.pictures.starts import all_starts_page
from tests.drawing.examples import MARKUP, met, refuted, toured
from tests.files import replay_page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return page.text_content("#commentary")


def slide(page, moment):
    page.fill("#position", str(moment))
    return page.text_content("#commentary")


def steps_shown(page):
    return len(page.locator('#scene text:not([data-marks="signposts"] *)').all_text_contents())


def first_retreat(result):
    return next(moment for moment, event in enumerate(result.stats["search"], 1) if event < 0)


def test_backtracking_enters_a_dead_end_and_retreats(visit):
    result = solve(KnightTour(Board.rectangle(3, 4), start="a2"), "backtracking", record=True)
    page, moment = visit(replay_page(result)), first_retreat(result)
    square = result.problem.name(list(result.problem.board)[~result.stats["search"][moment - 1]])
    assert slide(page, moment - 1) == f"Step {moment - 1}: {square}, a dead end"
    assert steps_shown(page) == moment - 1
    assert press(page, "ArrowRight") == f"Retreat from {square}"
    assert steps_shown(page) == moment - 2
    assert press(page, "ArrowLeft").endswith("a dead end")
    assert press(page, "End") == "The result"
    assert steps_shown(page) == 12
    assert page.is_hidden("#capped")


def test_play_pause_speed_and_buttons(visit):
    page = visit(replay_page(toured(KnightTour(Board.torus(6), start="a1"))))
    assert steps_shown(page) == 36
    press(page, "Space")
    page.wait_for_function("() => /^Step/.test(document.getElementById('commentary').textContent)")
    paused = press(page, "Space")
    page.wait_for_timeout(400)
    assert page.text_content("#commentary") == paused
    page.click("#first")
    page.click("#forward")
    assert page.text_content("#commentary") == "Step 1: a1"
    press(page, "+", "+", "+", "+", "-")
    assert page.input_value("#speed") == "300"
    page.click("#play")
    page.wait_for_function("() => document.getElementById('commentary').textContent === 'The result'")
    assert (steps_shown(page), page.text_content("#play")) == (36, "Play")


def test_queens_are_put_down_and_taken_off(visit):
    result = solve(Queens(4), "backtracking", record=True)
    page = visit(replay_page(result))
    assert slide(page, 2) == "Put a queen on c3"
    assert page.locator("#scene > g[color]").count() == 2
    assert slide(page, 3) == "Take the queen off c3"
    assert page.locator("#scene > g[color]").count() == 1


def test_a_queen_in_the_line_of_another_is_under_attack(visit):
    page = visit(replay_page(Result(status="unknown", problem=Queens(4), stats={"search": [0, 5, ~0, 11]})))
    assert slide(page, 2) == "Put a queen on b3, under attack"
    assert slide(page, 4) == "Put a queen on d2"


def test_a_meeting_replays_each_search_or_else_the_routes(visit):
    problem = Meeting(5, ["a1", "e5"])
    page = visit(replay_page(solve(problem, "bfs", record=True)))
    assert slide(page, 1) == "The search for piece 1 reaches a1"
    assert slide(page, 2 * 25 + 1) == "The search for piece 2 reaches e5"
    page = visit(replay_page(met(problem, (4, 0))))
    assert press(page, "ArrowLeft") == "After move 4"


def test_a_capped_record_says_so_and_still_ends_with_the_answer(visit):
    page = visit(replay_page(toured(KnightTour(5), stats={"search": [0, 7, ~7], "search_capped": True})))
    assert "capped at 3 events" in page.inner_text("#capped")
    assert slide(page, 3) == "Retreat from c4"
    press(page, "ArrowRight")
    assert steps_shown(page) == 25


def test_a_square_shows_the_search_from_there_or_why_there_is_no_tour(visit):
    dark = [cell for cell in Board.rectangle(5) if sum(cell) % 2]
    results = [
        toured(KnightTour(5, start="a1")),
        refuted(KnightTour(5, start="b1"), "colours", nodes=dark),
        toured(KnightTour(5, start="c3")),
    ]
    page = visit(all_starts_page(results))
    page.get_by_role("button", name="c3: tour").click()
    assert page.text_content("#play") == "Pause"
    assert press(page, "Home", "ArrowRight") == "Step 1: c3"
    page.get_by_role("button", name="b1: impossible").press("Enter")
    assert page.inner_text("#findings") == "there is a proof"
    assert "13 light squares" in page.inner_text("#legend")


def test_a_label_with_markup_stays_text(visit):
    problem = HamiltonianPath(nx.path_graph([MARKUP, "<!--<script>", "$data"]), start=MARKUP)
    page = visit(replay_page(toured(problem, reason=MARKUP)))
    shown = '</script><img src=x onerror="window.broken=1">&amp;\\x00\\x1b[31m'
    assert press(page, "Home", "ArrowRight") == f"Step 1: {shown}"
    assert page.title().endswith(shown)
    assert page.locator("img").count() == 0
    assert page.evaluate("window.broken") is None


def test_a_page_links_to_nothing():
    assert re.findall(r'\b(?:src|href)="([^"]*)"', replay_page(toured(KnightTour(5)))) == ["data:,"]


@pytest.mark.parametrize(
    ("search", "complaint"),
    [([0, 25], "the event 25"), ([0.5], "whole number, not 0.5"), (7, "a list, not 7")],
)
def test_a_bad_record_is_refused(search, complaint):
    with pytest.raises(InputError, match=complaint):
        replay_page(replace(toured(KnightTour(5)), stats={"search": search}))


def test_what_is_too_large_or_no_result_is_refused():
    with pytest.raises(InputError, match="a picture can show"):
        replay_page(Result(status="unknown", problem=Queens(1000)))
    with pytest.raises(InputError, match="441 squares"):
        all_starts_page([Result(status="unknown", problem=KnightTour(21, start="a1"))])
    with pytest.raises(InputError, match=r"item\.html"):
        replay_page(Board.rectangle(5))
