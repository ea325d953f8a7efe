"""Every format gives the graph that the file describes, or says what stands in the way."""

import subprocess
import sys
import tracemalloc

import networkx as nx
import pytest

from cpknight import InputError, read_graph, read_graphs
from cpknight.formats.graphs import GRAPH_FORMATS
from cpknight.formats.graphs.detection import READERS
from tests.formats.samples import GRAPHS, HOUSE


def written(graph):
    """Such as "1-2:7 2-3", with ">" for an arc, and then the nodes without edges."""
    link = ">" if graph.is_directed() else "-"
    edges = [f"{u}{link}{v}{'' if w is None else f':{w}'}" for u, v, w in graph.edges(data="weight")]
    return " ".join([*edges, *map(str, nx.isolates(graph))])


@pytest.mark.parametrize("name", GRAPHS)
def test_each_format_is_known_by_its_content_or_by_name(name, write):
    format, text = GRAPHS[name]
    shift = 1 if format in ("graph6", "sparse6") else 0
    for graph in (read_graph(write(text, "unmarked")), read_graph(write(text), format.upper())):
        assert not graph.is_directed()
        assert sorted((min(edge) + shift, max(edge) + shift) for edge in graph.edges) == sorted(HOUSE)


def test_every_named_format_has_a_reader():
    assert tuple(READERS) == GRAPH_FORMATS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3\n0 2.5 0\n2.5 0 -1\n0 -1 0", "1-2:2.5 3"),
        ("0 1 0\n0 0 1\n1 0 0", "1>2:1 2>3:1 3>1:1"),
        ("3\n0 4 0 4 0\n6 0 6 0", "1-2:4 2-3:6"),
        ("1\n0", "1"),
        (",Bern,St Gallen\nSt Gallen,9,0\nBern,0,9", "St Gallen-Bern:9"),
        ("A B C\n0 1 0\n1 0 2\n0 2 0", "A-B:1 B-C:2"),
        ("town;A;B;C\nA;;1,5;\nB;1,5;;2\nC;;2;", "A-B:1.5 B-C:2"),
        ("3\n0 1 inf\n1 0 -\ninf - 0", "1-2:1 3"),
        ("[[0, 1, 0],\n [1, 0, 1],\n [0, 1, 0]]", "1-2:1 2-3:1"),
        ("[[0,1,0],[1,0,1],[0,1,0]]", "1-2:1 2-3:1"),
        ("3\n010\n101\n010", "1-2:1 2-3:1"),
        ("| | A | B |\n|---|---|---|\n| A | 0 | 3 |\n| B | 3 | 0 |", "A-B:3"),
    ],
)
def test_matrices(text, expected, write):
    assert written(read_graph(write(text))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b\nb c  # the last", "a-b b-c"),
        ("1 2 5\n2 3 0\n3 1 -1.5", "1-2:5 1-3:-1.5 2-3:0"),
        ("a b 7\na b 2", "a-b:2"),
        ("A path\n1 2", "1-2"),
        ("Road map\nBern Basel\nBasel Chur", "Bern-Basel Basel-Chur"),
        ("a u\nb v\nu v\na b", "a-u a-b u-v b-v"),
        ("from,to\n3,1\n2,1", "3-1 1-2"),
        ("start end\nend mid", "start-end end-mid"),
        ('"Paris, TX",New York\nNew York,007', "Paris, TX-New York New York-007"),
        ("km,to,from\n5,b,a\n6,c,b", "a-b:5 b-c:6"),
        (",source,target,weight\n0,a,b,1.5\n1,b,c,2.0", "a-b:1.5 b-c:2"),
        ("Source,Target,Type\na,b,Directed\nb,c,Directed", "a>b b>c"),
        ("a -> b\nb -> c", "a>b b>c"),
        ("1 2 {}\n2 3 {'weight': 2, 'colour': 'red'}", "1-2 2-3:2"),
        ("sep=;\na;b;1,5\nb;c;2", "a-b:1.5 b-c:2"),
        ("4 2\n1 2 7\n2 3 8", "1-2:7 2-3:8 4"),
    ],
)
def test_edge_lists(text, expected, write):
    assert written(read_graph(write(text))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("c a remark\np col 4 2\ne 1 2\ne 2 3", "1-2 2-3 4"),
        ("p 3 2\nc TYPE : HCP\ne 1 2\ne 2 3", "1-2 2-3"),
        ("p edge 2 1\ne 1 2\ne 2 1", "1-2"),
        ("p sp 2 2\na 1 2 5\na 2 1 6", "1>2:5 2>1:6"),
    ],
)
def test_dimacs(text, expected, write):
    assert written(read_graph(write(text))) == expected


@pytest.mark.parametrize(
    ("writer", "name"), [(nx.write_graphml, "g.graphml"), (nx.write_gml, "g.gml"), (nx.write_gml, "g.gml.gz")]
)
def test_what_networkx_writes(writer, name, tmp_path):
    graph = nx.DiGraph([("Zürich", "Bern", {"weight": 0.5}), ("Bern", 7, {"weight": 1e22})], required="no")
    graph.add_node("alone")
    writer(graph, tmp_path / name)
    read = read_graph(tmp_path / name)
    assert nx.to_dict_of_dicts(read) == nx.to_dict_of_dicts(graph)
    assert "required" not in read.graph


@pytest.mark.parametrize("encode", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
def test_a_graph_on_each_line(encode, write):
    graphs = [nx.gnp_random_graph(size, 0.3, seed=size) for size in (1, 2, 8, 16, 70)]
    path = write(b"".join(map(encode, graphs)))
    assert all(nx.utils.graphs_equal(*pair) for pair in zip(read_graphs(path), graphs, strict=True))
    with pytest.raises(InputError, match="holds several graphs; read_graphs"):
        read_graph(path)


@pytest.mark.parametrize("name", ["counted matrix", "dimacs", "hcp edges", "gml"])
def test_several_graphs_in_a_file(name, write):
    assert [graph.number_of_edges() for graph in read_graphs(write(GRAPHS[name][1] * 3))] == [6, 6, 6]


def test_whole_numbers_become_int_labels_where_that_loses_nothing(write):
    assert list(read_graph(write("1 2\n2 a\na 02\n02 1"))) == [1, 2, "a", "02"]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        (
            "0 2 3\n1 0 4\n2 3 0",
            {"matrix": "1>2:2 1>3:3 2>1:1 2>3:4 3>1:2 3>2:3", "edgelist": "0-2:3 0-1:4 2-3:0"},
        ),
        ("a b 1\nb a 2", {"arclist": "a>b:1 b>a:2", "edgelist": "a-b:1"}),
        ("3 2\n1 2\n1 3", {"dimacs": "1-2 1-3", "edgelist": "3-2 3-1 2-1"}),
        ("x y\na b\nb c", {"edgelist": "x-y a-b b-c"}),
        ("Isle of Man,Cork\na,b\nb,c", {"edgelist": "Isle of Man-Cork a-b b-c"}),
        ("Exercise 3\n1 2\n2 3", {"edgelist": "Exercise-3 3-2 1-2"}),
        ("Bern Chur\nChur Biel\nBiel BERN", {"edgelist": "Bern-Chur Chur-Biel Biel-BERN"}),
        ("#N/A,2\n2,3\n3,4", {"edgelist": "#N/A-2 2-3 3-4"}),
    ],
)
def test_a_file_that_reads_two_ways_asks_for_the_format(text, readings, write):
    with pytest.raises(InputError) as refusal:
        read_graph(write(text))
    for format, expected in readings.items():
        assert f"--format {format}" in str(refusal.value)
        assert written(read_graph(write(text), format)) == expected


def test_the_suffix_settles_what_the_content_cannot(write):
    assert read_graph(write("0 2 3\n1 0 4\n2 3 0", "roads.matrix")).is_directed()
    assert not read_graph(write("0 2 3\n1 0 4\n2 3 0", "roads.edges")).is_directed()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3\n0 1 1\n1 0\n1 1 0", "line 3: 2 entries, but line 1 promises 3 nodes"),
        ("3\n0 1 1\n1 0 1", "the matrix has 2 rows, but line 1 promises 3"),
        ("3\n0 1 1\n1 0 x\n1 1 0", 'line 3: "x" is not a number'),
        ("0,1,0,1\n1,0,,1\n0,1,0,1\n1,1,1,0", "line 2: an entry is blank"),
        (",A,B,C\nA,0,1,1\nX,1,0,1\nC,1,1,0", 'line 3: the row "X" has no column'),
        (',A,B,C\n"A,0,1,1\nB,1,0,1\nC,1,1,0', "line 2: a quotation mark is not closed"),
        ("a b\nb c\nd", 'line 3: "d" has 1 field'),
        ("d\na b\nb c", 'line 1: "d" has 1 field'),
        ("a b 1\nb c nan", 'line 2: "nan" is not a weight'),
        ("a;b;1,200\nb;c;3", 'line 1: "1,200" could mean 1200 or 1.20;'),
        ("a;b;1.200\nb;c;7,5", 'line 1: "1.200" could mean 1200'),
        ("from,to,cost,length\na,b,1,2", 'the weight could be "cost" or "length"'),
        ("p edge 3 2\ne 1 2\ne 2 4", 'line 3: "4" is not a node; they run from 1 to 3'),
        ("p edge 3 3\ne 1 2\ne 2 3", "line 1: this promises 3 edges, but the file has 2"),
        ("p cnf 3 1\n1 -2 0", "a formula, not a graph"),
        ("D?{\nD?", 'line 2: "D[?]" has 2 characters, but a graph6 graph of 5 nodes has 3'),
        ("?", "a graph with no nodes"),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ] ]", "not valid GML"),
        ('<graphml><graph>\n<node id="a"/><edge source="a" target="b"/></graph></graphml>', 'line 2: .*"b"'),
        ('<!DOCTYPE g [<!ENTITY a "aa">]>\n<graphml/>', 'the XML entity "a" is refused'),
        ("*Vertices 2\n*Edges\n1 2", "looks like Pajek"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_value(text, message, write):
    with pytest.raises(InputError, match=rf"input\.txt.*{message}"):
        read_graph(write(text))


def test_an_unknown_format(write):
    with pytest.raises(InputError, match='"pdf" is not a graph format; choose from matrix, tsplib'):
        read_graph(write("1 2"), "pdf")


@pytest.mark.parametrize(
    "text",
    [
        "1000000000000\n0 1\n1 0",
        "p edge 1000000000000 1\ne 1 2",
        "p edge 2 1000000000000\ne 1 2",
        "TYPE: HCP\nDIMENSION: 1000000000000\nEDGE_DATA_SECTION\n1 2\n-1",
        "TYPE: TSP\nDIMENSION: 1000000000000\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\nEOF",
        pytest.param(
            "TYPE: TSP\nDIMENSION: 6400\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
            + "".join(f"{node} 0 0\n" for node in range(1, 6401)),
            id="too many pairs for networkx",
        ),
        ":~~~~~~~~",
    ],
)
def test_a_huge_claim_is_refused_before_memory_is_spent(text, write):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="and the limit is"):
            read_graph(write(text))
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_networkx_is_not_loaded_until_a_graph_is():
    script = "import sys, cpknight.formats.graphs, cpknight.formats.saving; print('networkx' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
