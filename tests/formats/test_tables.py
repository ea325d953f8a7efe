"""A table is read as what it is, or refused: never misread in silence."""

import math
import random
from itertools import combinations, product

import networkx as nx
import pytest

from cpknight import InputError, TimeLimitExceeded, read_graph
from cpknight.core.clock import Clock
from cpknight.formats.graphs import read_one
from tests.formats.test_graphs import written

TOWNS = ["Ash", "New Bay", "Cob", "Dun", "Elm", "Fir", "Gap"]


@pytest.fixture
def read(write):
    """The graph as text."""

    def read(text, format=None, name="input.txt"):
        reading = read_one(write(text, name), format)
        return written(reading.to_networkx())

    return read


def table(rows, separator):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from,to,km,note\nA,B,1,toll; slow\nB,C,2,free; fast", "A-B:1 B-C:2"),
        ("from,to,km,note\nA,B,1,a|b\tc; d\nB,C,2", "A-B:1 B-C:2"),
        ("first,second,length\nA;1,B;2,1\nB;2,C;3,2", "A;1-B;2:1 B;2-C;3:2"),
        ("sep=,\nA;1,B;2\nB;2,C;3", "A;1-B;2 B;2-C;3"),
        ('from,to,note\nA,B,"one\n\n# two, ""three"""\nB,C,', "A-B B-C"),
        ('# a 5" gap\n"A" , "B"\n"B" , "C"', "A-B B-C"),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}", "(0, 0)-(0, 1) (0, 1)-(1, 1)"),
        ("A,#1,1\n#1,B,2\n#A,B,9", "A-#1:1 #1-B:2"),
        ("#1 #2\n#2 #3\n#3 #1", "#1-#2 #1-#3 #2-#3"),
        ("A,Dock # 2,1\nDock # 2,Dock,2 # toll, slow", "A-Dock # 2:1 Dock # 2-Dock:2"),
        ("from,to # roads\nA,B # toll\nB,C", "A-B B-C"),
        (
            "A;B;1\xa0200\nB;C;2\u202f300,5\nC;D;1 000 000\nD;E;1'500",
            "A-B:1200 B-C:2300.5 C-D:1000000 D-E:1500",
        ),
        ("A B 1\xa0200\nB C 950", "A-B:1200 B-C:950"),
        ('A,B,"1,200.5"\nB,C,950', "A-B:1200.5 B-C:950"),
        ("1 2\t5\n2 3\t6", "1-2:5 2-3:6"),
        ("1 2 5\n2 3 4\n3 1 7", "1-2:5 1-3:7 2-3:4"),
        ("1 2 1\n2 3 1\n3 1 1\n4 5 1\n5 6 1\n6 4 1", "1-2:1 1-3:1 2-3:1 4-5:1 4-6:1 5-6:1"),
        ("1 -> 2 2\n2 -> 3 3\n3 -> 4 3", "1>2:2 2>3:3 3>4:3"),
        ("1.1 1.2\n1.2 2.1\n2.1 1.1", "1.1-1.2 1.1-2.1 1.2-2.1"),
        ("3 2\nA B\nB C", "A-B B-C"),
        ("3\n2\nA B\nB C", "A-B B-C"),
        ("4\n2\n0 1\n1 2", "0-1 1-2 3"),
        ("from,to,oneway\nA,B,1\nB,C,1", "A>B B>C"),
        ("<b>x</b> y\ny z", "<b>x</b>-y y-z"),
        ("# Directed graph: toy\n# Nodes: 4 Edges: 2\n# FromNodeId\tToNodeId\n0\t1\n2\t1", "0>1 2>1 3"),
        ("# Undirected graph: toy\n# Nodes: 3 Edges: 2\n3\t2\n1\t2", "3-2 2-1"),
        ("# Directed graph\n# Nodes: 2 Edges: 1\n# ToNodeId\tFromNodeId\n0\t1", "1>0"),
        ("% asym posweighted\n% 2 3 3\n1 2 .5 1262304000\n2 3 7 1262304001", "1>2:0.5 2>3:7"),
        ("% sym unweighted\n1 2 1 1262304000\n2 3 1 1262304001", "1-2 2-3"),
        (",ash,BAY\nAsh,0,3\nBay,3,0", "Ash-Bay:3"),
        ("id,town,Bay,Ash\n1,Ash,3,0\n2,Bay,0,3", "Ash-Bay:3"),
        (",,Ash,Bay\n,,1 Elm St,2 Oak St\nAsh,1 Elm St,0,3\nBay,2 Oak St,3,0", "Ash-Bay:3"),
        (",B,C,D\nA,3,5,4\nB,,4,5\nC,,,3", "A-B:3 A-C:5 A-D:4 B-C:4 B-D:5 C-D:3"),
        ("B C\nA 3 5\nB 4", "A-B:3 A-C:5 B-C:4"),
        (",A,B\nB,3,\nC,5,4", "A-B:3 A-C:5 B-C:4"),
        ("1 0.0 0.0\n2 30.0 0.0\n3 30.0 40.0", "1-2:30.0 1-3:50.0 2-3:40.0"),
        ("0,0,A\n3,0,B\n3,4,C", "A-B:3.0 A-C:5.0 B-C:4.0"),
        ("x y z\n0 1 2\n1 0 3\n2 3 0", "x-y:1 x-z:2 y-z:3"),
        ("Towns\nNew York: Boston, Troy\nBoston: New York\nTroy: New York", "New York-Boston New York-Troy"),
        ("3\n1: 2\n2: 3\n3: 1", "1>2 2>3 3>1"),
        ("a: ['b', 'c']\nb: ['a']\nc: ['a']\nd: []", "a-b a-c d"),
        ("a -> b, c\nb -> c\nc -> a", "a>b a>c b>c c>a"),
        ("a b c\nb a\nc a", "a-b a-c"),
        ("from,to,district,km\nA,B,7,10\nB,C,9,20", "A-B:10 B-C:20"),
        ("from,to,km,oneway\nA,B,1,yes\nB,C,2,no", "A>B:1 B>C:2 C>B:2"),
        ('"","A","B","C"\n"A",0,3,NA\n"B",3,0,NaN\n"C",null,NA,0', "A-B:3 C"),
        ("a -> b\nb -- c", "a>b b>c c>b"),
        ("-,3,5\n3,-,4\n5,4,-", "1-2:3 1-3:5 2-3:4"),
        ("A,B,C\n,3,5\n3,,4\n5,4,", "A-B:3 A-C:5 B-C:4"),
        ("999,3,5\n,999,4\n,,999", "1-2:3 1-3:5 2-3:4"),
        ("A,B,C\n,,\n3,,\n5,4,", "A-B:3 A-C:5 B-C:4"),
        ("kind,x,y\nshop,0,0\nshop,3,4", "1-2:5.0"),
        ("% bip unweighted\n% 3 2 2\n1 1\n1 2\n2 2", "1-3 1-4 4-2"),
    ],
)
def test_what_a_table_means(text, expected, read):
    assert read(text) == expected


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("size", [3, 4])
def test_one_triangle_gives_the_whole_table(size, separator, write):
    graph = nx.complete_graph(size)
    for u, v in graph.edges:
        graph[u][v]["weight"] = 10 * u + v + 10
    namings = [None, [town.replace(" ", "") for town in TOWNS[:size]], list(range(1, size + 1))]
    for lower, diagonal, names, has_header, title in product(
        (True, False), ("0", "-", ""), namings, (True, False), ("", "Our distances\n")
    ):
        rows = [
            [diagonal if u == v else graph[u][v]["weight"] if (v < u) == lower else "" for v in graph]
            for u in graph
        ]
        is_numbered = names is not None and names[0] == 1
        if (is_numbered and (not has_header or separator == " ")) or (has_header and names is None):
            continue
        if names is None and not diagonal and size < 4:
            continue  # Too little is left to know it by.
        if names:
            rows = [["", *names]] * has_header + [[name, *row] for name, row in zip(names, rows, strict=True)]
        text = title + table(rows, separator)
        expected = nx.relabel_nodes(graph, dict(enumerate(names or range(1, size + 1))))
        assert written(read_graph(write(text))) == written(expected), text


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_points_are_read_or_asked_about(separator, write):
    """Whole numbers without names or a header may be edges, so those are never taken for points."""
    rng = random.Random(0)
    for size, digits, name, header in product(
        (3, 4, 7), (None, 1), ("", "id", "town"), ("", "plain", "comment")
    ):
        points = [[round(rng.uniform(0, 900), digits) for _ in "xy"] for _ in range(size)]
        nodes = TOWNS[:size] if name == "town" else range(1, size + 1)
        rows = [[node] * bool(name) + point for node, point in zip(nodes, points, strict=True)]
        top = {"": "", "plain": "{}", "comment": "# {}"}[header]
        path = write(
            top.format(table([[name] * bool(name) + ["X", "Y"]], separator)) + table(rows, separator)
        )
        is_clear = header or digits or name == "town"
        if not is_clear:
            with pytest.raises(InputError, match="--format points"):
                read_graph(path)
        graph = read_graph(path, None if is_clear else "points")
        assert graph.graph["cheapest"]
        for (u, p), (v, q) in combinations(zip(nodes, points, strict=True), 2):
            assert graph[u][v]["weight"] == pytest.approx(math.dist(p, q))


@pytest.mark.parametrize(
    "text",
    [
        "name,lat,lon\nA,60,0\nB,60,180",
        "Longitude (deg);Size;Latitude (deg);Name\n0,000;5;60,000;A\n180,000;7;60,000;B",
        ",name,stop_lat,stop_lon\n0,A,60,0\n1,B,60,-180",
    ],
)
def test_latitude_and_longitude_give_kilometres(text, write):
    assert read_graph(write(text))["A"]["B"]["weight"] == pytest.approx(6371 * math.pi / 3, rel=1e-4)


@pytest.mark.parametrize("name", ["cut.tsp", "cut.txt"])
def test_coordinates_cut_out_of_a_tsplib_file(name, read):
    assert read("NODE_COORD_SECTION\n1 0 0\n2 3 4\nEOF\n", name=name) == "1-2:5.0"


def test_distances_have_free_moves(read):
    assert read("0,0,-\n0,0,4\n-,4,0", "distances") == "1-2:0 2-3:4"
    assert read(",A,B,C\nA,,,\nB,0,,\nC,5,4,", "distances") == "A-B:0 A-C:5 B-C:4"


@pytest.mark.parametrize("directed", [False, True])
def test_the_adjacency_lists_that_networkx_writes(directed, tmp_path):
    graph = nx.gnp_random_graph(12, 0.25, seed=1, directed=directed)
    nx.write_adjlist(graph, tmp_path / "lists")
    assert nx.utils.graphs_equal(read_graph(tmp_path / "lists"), graph)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("1 0 0\n2 3 0\n3 3 4", {"points": "1-2:3.0 1-3:5.0 2-3:4.0", "edgelist": "1-0:0 2-3:0 3-3:4"}),
        ("0 0\n30 0\n30 40", {"points": "1-2:30.0 1-3:50.0 2-3:40.0", "edgelist": "0-0 0-30 30-40"}),
        ("x,y,cost\n0,0,1\n3,4,1", {"points": "1-2:5.0"}),
        ("item,price,stock\nA,0,0\nB,3,0\nC,3,4", {"points": "A-B:3.0 A-C:5.0 B-C:4.0"}),
        ("0,0,5\n0,0,5\n5,5,0", {"matrix": "1-3:5 2-3:5", "distances": "1-2:0 1-3:5 2-3:5"}),
        ("0 0 0\n3 0 0\n5 4 0", {"matrix": "2>1:3 3>1:5 3>2:4"}),
        ("Ann cat\nBob dog\nEve eel", {"edgelist": "Ann-cat Bob-dog Eve-eel"}),
        ("3\n1 2 7\n2 3 8\n3 4 9", {"edgelist": "1-2:7 2-3:8 3-4:9"}),
        ("1: 2 3\n2: 3\n3:", {"adjlist": "1-2 1-3 2-3", "arclist": "1>2 1>3 2>3"}),
        ("0 1 3\n1 0 2\n2 1 3\n3 0 2", {"adjlist": "0-1 0-3 1-2 2-3", "edgelist": "0-1:2 0-3:2 1-2:3"}),
    ],
)
def test_a_table_that_reads_two_ways_names_both(text, readings, read):
    with pytest.raises(InputError) as refusal:
        read(text)
    for format, expected in readings.items():
        assert f"--format {format}" in str(refusal.value)
        assert read(text, format) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,x,y\nA,0,0\nB,3,\nC,1,1", 'line 3: "B 3" lacks a coordinate'),
        ("name,x,y\nA,0,0\nB,3,four\nC,1,1", 'line 3: "four" is not a coordinate'),
        ("A,0\nB,3,4\nC,1,1\nD,7,2", 'line 1: "A 0" has 2 fields'),
        ("4\nA,0,0\nB,3,4\nC,1,1", "line 1: the count is 4, but the file has 3 points"),
        ("name,lat,lon\nA,100,0", 'the point "A" has the latitude 100'),
        ("name,x,y\nA,0,0\nB,3,4\nTotal,3,4", 'line 4: "Total" could be a row of totals'),
        ("A,1 Elm St,0,,\nB,2 Oak St,3,0,\nC,3 Fir St,5,far,0", '"far" is not a number'),
        ("name,age\nAnn,31\nBob,42\nEve,31", "may be no edges"),
        ("0,0\n0,1\n1,1\n1,0", "--format points"),
        ("CUST NO. X Y SIZE\n1 40 50 0\n2 45 68 10\n3 45 70 30", "line 1"),
        ("x,y,lat,lon\n1,2,3,4", "--coordinates"),
        ("a: b\nb: a\na: c", 'line 3: "a" has a list on line 1'),
        ("a: b 5\nb: a 5", 'line 1: "5" is not a node'),
        ("a;b;1.200\nb;c;950", 'line 1: "1.200" could mean 1200 or 1.20;'),
        (";a;b\na;0;1.234\nb;1.234;0", 'line 2: "1.234" could mean 1234 or 1.2340;'),
        ("#1,A,5\nA,B,1\nB,A,1", 'line 1: "#1" could be a name'),
        ("from,to,km,min\nA,B,5,9", '"km" or "min".*--weight'),
        ("source,target,cost,reverse_cost\n1,2,1,-1", '"cost" or "reverse_cost".*--weight'),
        ("A,0.75,0\nB,3.75,0\nC,3.75,4", "or degrees.*--coordinates 2 3"),
        ("town,lat_deg,lat_min,lon_deg,lon_min\nA,4,5,7,2\nB,4,3,7,5\nC,1,2,3,4", "--coordinates"),
        ("town,lat,ns,lon\nA,10,N,20\nB,10,S,20", '"ns" gives a hemisphere'),
        ("name,geometry\nA,POINT (0 0)\nB,POINT (3 0)\nC,POINT (3 4)", "a column each"),
        (",7,9,12\n7,,3,5\n9,3,,4\n12,5,4,", "names or distances"),
        ("# Nodes: 9 Edges: 20\n1 2\n2 3", "promises 20 edges on 9 nodes"),
        ("<html>\n<body>", "looks like XML"),
    ],
)
def test_a_faulty_table(text, message, write):
    with pytest.raises(InputError, match=rf"input\.txt.*{message}"):
        read_graph(write(text))


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("x,y\n0,0\n1,1", "2 points"),
        ("a -> b 1\nb -> c 2", "2 one-way edges with weights on 3 nodes"),
        ("a b", "1 edge on 2 nodes"),
    ],
)
def test_the_summary_says_what_was_read(text, summary, write):
    assert read_one(write(text)).summary == summary


def test_reading_stops_when_time_is_up(write):
    with Clock(0).in_force(), pytest.raises(TimeLimitExceeded):
        read_graph(write("a b\nb c"))
