"""Columns are found by their whole names or by the user's word, alike in files and in data frames."""

import io
import math

import pandas as pd
import pytest

import cpknight as ck
from tests.formats.test_graphs import written

ROADS = "min;a;B (id);km\n10;x;y;1\n20;y;z;2\n"


def from_frame(text, **keywords):
    return ck.HamiltonianCycle.from_points(pd.read_csv(io.StringIO(text)), **keywords)


def test_the_user_chooses_ends_and_weight(write):
    assert written(ck.read_graph(write(ROADS), ends=("A", "b"), weight="KM")) == "x-y:1 y-z:2"
    assert written(ck.read_graph(write("5,a,b\n6,b,c"), ends=(2, 3), weight=1)) == "a-b:5 b-c:6"


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"ends": ("a", "b")}, '"min" or "km"'),
        ({"ends": ("a", "b"), "weight": "k"}, 'no column "k"'),
        ({"ends": ("a", "b"), "weight": "a"}, "both an end and the weight"),
        ({"ends": ("a",)}, "two columns"),
        ({"ends": ("a", "b"), "names": "a"}, "cannot go together"),
    ],
)
def test_a_choice_that_does_not_fit(keywords, message, write):
    with pytest.raises(ck.InputError, match=message):
        ck.read_graph(write(ROADS), **keywords)


@pytest.mark.parametrize(
    ("text", "keywords", "length"),
    [
        ("town,lon,lat\nA,0,0\nB,90,0\nC,0,90", {}, 1.5 * math.pi * 6371),
        ("town,Lon (deg),Lat (deg)\nA,0,60\nB,180,60\nC,0,90", {}, 2 / 3 * math.pi * 6371),
        ("id,X,Y,size\n7,0,0,1\n8,3,0,5\n9,3,4,2", {}, 12),
        ("id,east,north\n7,0,0\n8,3,0\n9,3,4", {"coordinates": ("east", "north"), "names": "id"}, 12),
    ],
)
def test_a_frame_gives_what_its_file_gives(text, keywords, length, write):
    problem = from_frame(text, **keywords)
    assert problem == ck.HamiltonianCycle.from_file(write(text), **keywords)
    assert ck.solve(problem).objective == pytest.approx(length, rel=1e-4)


def test_an_id_is_no_coordinate():
    with pytest.raises(ck.InputError, match="coordinates="):
        from_frame("id,east,north\n7,0,0\n8,3,0\n9,3,4")


def graphml(keys, *edges):
    body = "".join(f'<edge source="{u}" target="{v}"><data key="k">{w}</data></edge>' for u, v, w in edges)
    nodes = '<node id="a"/><node id="b"/>'
    return f'<graphml>{keys}<graph edgedefault="undirected">{nodes}{body}</graph></graphml>'


@pytest.mark.parametrize(
    ("text", "weight", "expected"),
    [
        ('digraph { a -> b ["dir"="both", "weight"=1] }', None, "a-b:1"),
        ("strict graph { a -- b [weight=1]; a -- b [weight=9] }", None, "a-b:9"),
        ("graph { subgraph s { a b } c -- subgraph s {} }", None, "a-c b-c"),
        ("graph { -1 -- 2 [weight=1; color=red] }", None, "-1-2:1"),
        ("graph /* x */ { <a> -- /* y */ b // z\n a -- c }", None, "a-b a-c"),
        ("graph { a -- b [weight=1, km=4] }", "km", "a-b:4"),
        ("graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 km 4 ] ]", "km", "1-2:4"),
        (graphml('<key id="k" for="edge" attr.name="length"/>', ("a", "b", 1.5)), "length", "a-b:1.5"),
        (
            graphml('<key id="k" for="edge" attr.name="weight"/>', ("a", "b", 1), ("a", "b", 2)),
            None,
            "a-b:1 a-b:2",
        ),
        (graphml('<key id="k" for="edge"/>', ("a", "b", 1)), "k", "a-b:1"),
        (
            f"%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 2 {2**53 + 1}",
            None,
            f"1>2:{2**53 + 1}",
        ),
    ],
)
def test_attributes_are_read_as_their_format_specifies(text, weight, expected, write):
    assert written(ck.read_graph(write(text), weight=weight)) == expected


def test_a_face_may_repeat_a_corner(write):
    mesh = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 3\nf 1 1 3 4\n"
    assert len(ck.read_board(write(mesh, "mesh.obj"))) == 2
