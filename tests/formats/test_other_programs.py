"""Files from Graphviz, SciPy, nauty, GraphML editors and spreadsheets."""

import sys
import zipfile

import networkx as nx
import openpyxl
import pytest
from scipy.io import mmwrite

from cpknight import InputError, read_board, read_graph
from tests.formats.test_graphs import written

MARKET = "%%MatrixMarket matrix coordinate "


def graphml(default, *edges, key=""):
    nodes = '<node id="a"/><node id="b"/><node id="c"/>'
    lines = "".join(f'<edge source="{edge[0]}" target="{edge[1]}"{edge[2:]}/>' for edge in edges)
    return f'<graphml>{key}<graph edgedefault="{default}">{nodes}{lines}</graph></graphml>'


def weight_key(scope):
    return f'<key id="w" {scope} attr.name="weight" attr.type="int"><default>7</default></key>'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("&DI?AO?", "0>2 0>4 3>1 3>4"),  # The example in nauty's description of the code.
        (">>digraph6<<&BP_", "0>1 1>2 2>0"),
        ("%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1", "1-2 3"),
        (MARKET + "real general\n% remark\n2 2 2\n1 2 7,5\n2 1 0", "1>2:7.5 2>1:0"),
        ("p edge 2 1\nd 2 MANHATTAN\nv 1 2\nx PARAM 3\ne 1 2", "1-2"),
        (
            '// Roads\nstrict graph "My map" {\ngraph [rankdir=LR]\n1 -- 2 -- "a: b" [weight=2.5]; c }',
            "1-2:2.5 2-a: b:2.5 c",
        ),
        ("digraph { node [shape=box]; a:n -> {b c}; subgraph cluster_x { c -> d } }", "a>b a>c c>d"),
        (
            "graph { a -- b [len=1]; edge [len=4]; b -- c; { edge [len=5]; c -- d } d -- e }",
            "a-b:1 b-c:4 c-d:5 d-e:4",
        ),
        ('digraph { a -> b [label="3"]; b -> c [label=4, dir=both] }', "a>b:3 b>c:4 c>b:4"),
        ("digraph { edge [dir=none]; a -> b }", "a-b"),
        (graphml("directed", 'ab directed="0"', 'bc directed="false"'), "a-b b-c"),
        (graphml("undirected", 'ab directed="1"', 'bc directed="true"'), "a>b b>c"),
        (graphml("directed", "ab", 'bc directed="false"'), "a>b b>c c>b"),
        (graphml("undirected", "ab", key=weight_key('for="all"')), "a-b:7 c"),
        (graphml("undirected", "ab", key=weight_key("")), "a-b:7 c"),
        (graphml("undirected", "ab", key=weight_key('for="node"')), "a-b c"),
    ],
)
def test_what_a_file_means(text, expected, write):
    assert written(read_graph(write(text))) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("&BP_\n&BP", "line 2: .*a digraph6 graph of 3 nodes has 4"),
        (MARKET + "pattern general\n2 3 1\n1 2", "line 2: the matrix is 2x3"),
        (MARKET + "pattern general\n2 2 2\n1 2", "line 2: this promises 2 entries"),
        (MARKET + "pattern general\n2 2 1\n1 3", 'line 3: "3" is not a node'),
        (MARKET + "complex general\n2 2 1\n1 2 0 1", "line 1: .*complex"),
        (MARKET + "pattern general\n9999999999 9999999999 1\n1 2", "and the limit is"),
        ("graph {\na -- b\n}\nc -- d", "line 4: this is not valid DOT"),
        ("graph {\na -> b }", 'line 2: "->" cannot join'),
        ("graph { a -- b [weight=heavy] }", '"heavy" is not a weight'),
        ("graph " + "{" * 400 + "}" * 400, "nested more than"),
        (graphml("directed", 'ab directed="no"'), 'directed is "no"'),
    ],
)
def test_a_faulty_file(text, message, write, capsys):
    with pytest.raises(InputError, match=rf"input\.txt.*{message}"):
        read_graph(write(text))
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("convert", [nx.to_scipy_sparse_array, nx.to_numpy_array])
def test_what_scipy_writes(convert, directed, tmp_path):
    graph = nx.gnp_random_graph(7, 0.4, seed=1, directed=directed)
    nx.set_edge_attributes(graph, {(u, v): u + v / 4 + 1 for u, v in graph.edges}, "weight")
    mmwrite(tmp_path / "graph.mtx", convert(graph))
    read = nx.relabel_nodes(read_graph(tmp_path / "graph.mtx"), lambda node: node - 1)
    assert read.is_directed() == directed
    assert nx.to_dict_of_dicts(read) == nx.to_dict_of_dicts(graph)


@pytest.fixture
def workbook(tmp_path):
    def workbook(*sheets):
        book = openpyxl.Workbook()  # Its first sheet stays empty.
        for rows in sheets:
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            [["My roads"], [], [None, "From", "To", "km"], [None, "#1; Dock", 'a "b", c', 1.234]],
            '#1; Dock-a "b", c:1.234',
        ),
        ([[None, "A", "B", "C"], ["A", 0], ["B", 3, 0], ["C", 5, 4, 0]], "A-B:3 A-C:5 B-C:4"),
        ([["town", "x", "y"], ["A", 0, 0], ["B", "3", 4]], "A-B:5.0"),
        ([["a;b"], ["b;c"]], "a-b b-c"),
    ],
)
def test_a_sheet_is_read_as_its_table(rows, expected, workbook):
    assert written(read_graph(workbook(rows))) == expected


def test_a_sheet_may_draw_a_board(workbook):
    assert len(read_board(workbook([list("..#"), list("#..")]))) == 4


def test_a_workbook_with_two_tables_is_refused(workbook):
    with pytest.raises(InputError, match=r'"Sheet1" or "Sheet2"; hide'):
        read_graph(workbook([["a", "b"]], [["c", "d"]]))


def test_a_faulty_workbook(workbook):
    with pytest.raises(InputError, match="the formula in B1 has no value"):
        read_graph(workbook([[0, "=A2"], [3, 0]]))
    with pytest.raises(InputError, match="the workbook is empty"):
        read_graph(path := workbook())
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", "<")
    with pytest.raises(InputError, match="the workbook is damaged"):
        read_graph(path)


def test_a_missing_library_names_the_extra(workbook, monkeypatch):
    path = workbook([["a", "b"]])
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(ImportError, match=r"cpknight\[files\]"):
        read_graph(path)
