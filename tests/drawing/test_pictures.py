import re
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

from cpknight import (
    KNIGHT,
    ROOK,
    Board,
    HamiltonianCycle,
    HamiltonianPath,
    InputError,
    KnightTour,
    Meeting,
    Placement,
    Queens,
    Result,
    SimpleCycle,
    Tour,
    draw,
)
from cpknight.drawing import check_drawable, notebook_svg, svg
from cpknight.drawing.board_layout import board_layout
from cpknight.drawing.graph_layout import GraphLayout
from cpknight.tours.pictures.starts import all_starts_svg
from tests.drawing.examples import MARKUP, Mirrors, met, solved, stuck, toured

SVG = "{http://www.w3.org/2000/svg}"


def texts(picture):
    return [text.text or "" for text in ElementTree.fromstring(picture).iter(f"{SVG}text")]


def words(picture):
    return " ".join(texts(picture))


def numbered_spots(picture):
    """Where the numbers on discs are."""
    discs = (
        group for group in ElementTree.fromstring(picture).iter(f"{SVG}g") if group.get("fill") == svg.PAPER
    )
    return {int(text.text): (int(text.get("x")), int(text.get("y"))) for group in discs for text in group}


@pytest.mark.parametrize(
    "board",
    [
        Board.rectangle(8),
        Board.rectangle(5).without(["c3"]),
        Board([(row - 7, col + 100) for row in range(5) for col in range(5)]),
        Board.hexagon(4),
        Board.box(3, 4, 4),
        Board.box(2, 2, 3, 4),
        Board.klein(5, 6),
        Mirrors.rectangle(5),
    ],
    ids=repr,
)
def test_each_step_has_its_number_on_a_spot_of_its_own(board):
    result = toured(KnightTour(board))
    spots, layout = numbered_spots(draw(result)), board_layout(board)
    assert sorted(spots) == list(range(1, len(board) + 1))
    assert len(set(spots.values())) == len(board)
    centres = layout.points[layout.indices(result.solution.nodes)]
    assert abs(np.array(list(spots.values())) - centres).max() < layout.disc / 4
    assert ((centres > 0) & (centres < [layout.width, layout.height])).all()


def test_path_data_joins_lines_that_meet_and_jumps_between_others():
    assert svg.segments(np.array([[1, 2, 4, 0], [4, 0, 3, 5], [9, 9, 9, 7]])) == "m1 2 3-2-1 5m6 4 0-2"


@pytest.mark.parametrize(
    ("board", "piece", "move", "sides"),
    [
        (Board.cylinder(5), KNIGHT, ("e1", "b2"), ["right", "left"]),
        (Board.mobius(5), KNIGHT, ("a1", "d4"), ["left", "right"]),
        (Board.torus(5).without(["c1"]), ROOK, ("b1", "d1"), ["left", "right"]),
        (Mirrors.rectangle(5), KNIGHT, ("a1", "b2"), ["left", "left"]),
        (Board.torus(5), KNIGHT, ("a1", "b3"), []),
    ],
)
def test_a_move_round_an_edge_runs_out_of_the_frame_and_back_in(board, piece, move, sides):
    layout = board_layout(board)
    tail, head = layout.indices(move)[:, None]
    xs = layout.strokes(tail, head, piece).ends[:, [0, 2]].ravel() - layout.margin
    assert ["left" if x < 0 else "right" for x in xs if not 0 <= x <= layout.extent[0]] == sides


def test_a_200x200_tour_is_small_and_has_no_step_numbers():
    picture = draw(stuck(KnightTour(200)))
    assert len(picture) < 300_000
    assert not numbered_spots(picture)


def test_a_stuck_walk_shows_where_it_stops_and_what_it_missed():
    result = Result(status="unknown", problem=KnightTour(3), partial=Tour(["a1", "b3"]))
    assert {"starts at a1", "stops at b3", "squares not visited: 7"} <= set(texts(draw(result)))


def test_queens_stand_on_their_squares():
    problem, layout = Queens(4, placed=["b4"], blocked=["a1"]), board_layout(Board.rectangle(4))
    picture = draw(solved(problem, Placement(["b4", "d3", "a2", "c1"])))
    crowns = re.findall(r'translate\((\d+) (\d+)\)"><g fill="currentColor"', picture)
    assert np.array(crowns, int).tolist() == layout.points[[1, 7, 8, 14]].tolist()
    assert {"placed beforehand", "blocked squares"} <= set(texts(picture))


def test_a_meeting_explains_each_route():
    shown = set(texts(draw(met(Meeting(8, ["a1", "h8"]), (3, 4)))))
    assert {"from a1: distance 4", "from h8: distance 2", "they meet at e5"} <= shown


def test_a_graph_shows_its_labels_and_weights():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("Oslo", "Rome", 25), ("Rome", "Lima", 107), ("Lima", "Oslo", 1.5)])
    shown = set(texts(draw(toured(HamiltonianCycle(graph, weight="weight")))))
    assert {"Oslo", "Rome", "Lima", "25", "107", "1.5", "cost 133.5"} <= shown


def test_nodes_go_where_their_pos_says_with_y_upwards():
    graph = nx.path_graph(3)
    nx.set_node_attributes(graph, {0: (0, 0), 1: (0, 5), 2: (5, 0)}, "pos")
    origin, above, right = GraphLayout(graph, None).points
    assert np.sign([above - origin, right - origin]).tolist() == [[0, -1], [1, 0]]


@pytest.mark.parametrize(
    "graph", [nx.empty_graph(1), nx.empty_graph(6), nx.star_graph(9), nx.path_graph(200)]
)
def test_awkward_graphs_keep_their_nodes_apart(graph):
    assert len(np.unique(GraphLayout(graph, None).points, axis=0)) == len(graph)
    assert "nan" not in draw(HamiltonianPath(graph))


def test_a_users_words_stay_text():
    problem = HamiltonianPath(nx.path_graph([MARKUP, "<b>", "\ud800"]), start=MARKUP)
    picture = draw(toured(problem, reason=MARKUP))
    tags = {element.tag.removeprefix(SVG) for element in ElementTree.fromstring(picture.encode()).iter()}
    assert tags <= {"svg", "title", "rect", "g", "path", "circle", "text"}
    assert "<b>" in texts(picture)
    assert r"&amp;\x00" in words(picture)


def test_all_starts_gives_totals_and_progress():
    results = [toured(KnightTour(5, start="a1")), stuck(KnightTour(5, start="b1"))]
    picture = all_starts_svg(results)
    assert "a tour from 1 of 2 squares" in texts(picture)
    assert str(results[1].stats["visited"]) in texts(picture)


@pytest.mark.parametrize(
    ("item", "complaint"),
    [
        (Queens(1_000_000), "1,000,000,000,000 squares, and a picture can show 250,000"),
        (Board([(0, 0), (10**6, 10**6)]), "a picture can show 250,000"),
        (HamiltonianPath(nx.empty_graph(20_001)), "20,001 nodes, and a picture can show 20,000"),
        (Result(status="feasible"), "has no problem"),
        ("8x8", '"8x8" cannot be drawn'),
    ],
)
def test_what_cannot_be_drawn_is_refused_and_a_notebook_passes_over_it(item, complaint):
    for refuser in (draw, check_drawable):
        with pytest.raises(InputError, match=complaint):
            refuser(item)
    assert notebook_svg(item) is None


def test_a_picture_shows_itself_in_a_notebook():
    board = Board.rectangle(3)
    assert draw(board)._repr_svg_() == notebook_svg(board) == draw(board)


@pytest.mark.parametrize(
    ("item", "node"),
    [(Board.rectangle(3), "b2"), (nx.path_graph(3), 1), (nx.MultiDiGraph([(0, 1)]), 1), (Queens(4), (0, 0))],
)
def test_labels_are_written_on_boards_graphs_and_problems(item, node):
    assert "<here>" in texts(draw(item, labels={node: "<here>"}))
    with pytest.raises(InputError, match="j9"):
        draw(item, labels={"j9": "nowhere"})
    with pytest.raises(InputError, match="not a mapping"):
        draw(item, labels=["here"])


@pytest.mark.parametrize(
    ("problem", "meaning"),
    [
        (KnightTour(6, required=[("a1", "b3")]), "required moves"),
        (KnightTour(6, forbidden=[("a1", "b3")]), "forbidden moves, dashed"),
        (KnightTour(6, clues={"c3": 9}), "clues: steps that are given"),
        (KnightTour(6, order=["f6", "a1"]), "visited in this order: f6 and a1"),
        (KnightTour(6, symmetry="half-turn"), "a half-turn about the centre leaves the tour as it is"),
        (SimpleCycle(nx.cycle_graph(4), through=[2]), "nodes that must be visited"),
    ],
)
def test_each_rule_is_drawn_and_explained(problem, meaning):
    assert meaning in texts(draw(Result(status="unknown", problem=problem)))


def test_a_puzzles_sheet_has_its_clues_and_nothing_else():
    sheet = draw(KnightTour(5, start="a1", end="e5", clues={"c3": 19}))
    assert texts(sheet)[-3:] == ["1", "25", "19"]
    assert "<circle" not in sheet


def test_points_lie_where_they_are_and_need_no_graph():
    problem = HamiltonianCycle.from_points(np.random.default_rng(0).random((3_000, 2)))
    assert "3,000 nodes" in words(draw(solved(problem, Tour(range(3_000), closed=True))))
    assert "graph" not in vars(problem)
    assert "adjacency" not in vars(problem.place)
    cities = HamiltonianPath.from_points({"Oslo": (59.9, 10.8), "Rome": (41.9, 12.5)}, metric="haversine")
    oslo, rome = GraphLayout(cities.place, None).points
    assert np.sign(rome - oslo).tolist() == [1, 1]


def test_a_small_matrix_shows_its_distances():
    assert {"7", "0.33333"} <= set(texts(draw(HamiltonianPath.from_matrix([[0, 7], [1 / 3, 0]]))))
