"""TSPLIB's distances and layouts, and the oddities of its published files."""

import pytest

from cpknight import InputError, read_graph

POINTS = "TYPE: TSP\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: {}\nNODE_COORD_SECTION\n1 {}\n2 {}\nEOF"
EXPLICIT = (
    "TYPE: {}\nDIMENSION: {}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {}\nEDGE_WEIGHT_SECTION\n{}"
)
HCP = "TYPE: HCP\nDIMENSION: 3\nEDGE_DATA_SECTION\n"


@pytest.mark.parametrize(
    ("kind", "first", "second", "distance"),
    [
        ("EUC_2D", "0 0", "1 1", 1),
        ("EUC_2D", "0 0", "1.5 2.0e+00", 3),  # 2.5 rounds up, not to even.
        ("CEIL_2D", "0 0", "1 1", 2),
        ("CEIL_2D", "0 0", "3 4", 5),
        ("ATT", "0 0", "10 0", 4),  # The root of 100 / 10, rounded up.
        ("ATT", "0 0", "30 10", 10),
        ("MAN_2D", "0 0", "3 -4", 7),
        ("MAX_3D", "0 0 0", "3 -4 1", 4),
        ("EUC_3D", "0 0 0", "2 3 6", 7),
        ("GEO", "0 0", "0 1", 112),  # A degree is 111.3 km, and TSPLIB adds 1 before it truncates.
        ("GEO", "-0.30 0", "0.30 0", 112),  # 0.30 is 30 minutes, on either side of the equator.
        ("GEO", "0.54 0", "0 0", 101),  # Not 1 degree less 46 minutes.
    ],
)
def test_distances(kind, first, second, distance, write):
    graph = read_graph(write(POINTS.format(kind, first, second)))
    assert list(graph.edges(data="weight")) == [(1, 2, distance)]
    assert graph.graph["cheapest"]


@pytest.mark.parametrize(
    ("layout", "weights"),
    [
        ("FULL_MATRIX", "0 12 13 14 12 0\n23 24 13 23 0 34 14 24 34 0"),
        ("UPPER_ROW", "12 13 14 23 24 34"),
        ("LOWER_ROW", "12 13 23 14 24 34"),
        ("UPPER_DIAG_ROW", "0 12 13 14 0 23 24 0 34 0"),
        ("LOWER_DIAG_ROW", "0 12 0 13 23 0 14 24 34 0"),
        ("UPPER_COL", "12 13 23 14 24 34"),
        ("LOWER_COL", "12 13 14 23 24 34"),
        ("UPPER_DIAG_COL", "0 12 0 13 23 0 14 24 34 0"),
        ("LOWER_DIAG_COL", "0 12 13 14 0 23 24 0 34 0"),
    ],
)
def test_layouts(layout, weights, write):
    """The weight between 2 and 4 is 24, and so on."""
    graph = read_graph(write(EXPLICIT.format("TSP (A.~Person)", 4, layout, weights)))
    assert [weight for *_, weight in graph.edges(data="weight")] == [12, 13, 14, 23, 24, 34]


def test_an_asymmetric_matrix_keeps_its_zeros_and_drops_its_diagonal(write):
    graph = read_graph(write(EXPLICIT.format("ATSP", 2, "FULL_MATRIX", "9999999 0\n5 9999999")))
    assert list(graph.edges(data="weight")) == [(1, 2, 0), (2, 1, 5)]
    assert graph.graph["cheapest"]


def test_the_oddities_of_published_files(write):
    graph = read_graph(
        write(
            "NAME : odd one\nCOMMENT : see: DIMENSION\r\nTYPE:HCP\nDIMENTION : 4\n"
            "EDGE_DATA_SELECTION\n1 2\n2 1\n2 3\n-1\nFIXED_EDGES :\n3 2\n-1"
        )
    )
    assert (list(graph), list(graph.edges)) == ([1, 2, 3, 4], [(1, 2), (2, 3)])
    assert graph.graph == {"name": "odd one", "required": [(3, 2)]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HCP + "1 2\n2 3", "line 3: .* seems cut short"),
        (HCP + "1 2\n2\n3 1\n-1", 'line 5: "2" has 1 field'),
        (HCP + "1 2\n-1\n2 3\n-1", 'line 5: "-1" has 1 field'),
        (HCP + "1 2\n-1\nFIXED_EDGES_SECTION\n1 3\n-1", 'line 7: the fixed edge "1 3" is not an edge'),
        (HCP + "1 2\n-1\nEOF\n2 3", 'line 7: "2 3" comes after EOF'),
        (POINTS.format("XRAY1", "0 0", "1 1"), 'line 3: EDGE_WEIGHT_TYPE is "XRAY1"'),
        (POINTS.format("EUC_2D", "0 0", "1e300 1"), "line 6: the coordinate 1e.300 is too large"),
        (POINTS.format("EUC_2D", "0 0", "1 1").replace("N: 2", "N: 3"), "2 nodes, but DIMENSION is 3"),
        (EXPLICIT.format("TSP", 3, "UPPER_ROW", "1 2"), "2 weights, but UPPER_ROW of DIMENSION 3 has 3"),
        (EXPLICIT.format("TSP", 2, "FULL_MATRIX", "0 1 2 0"), "that needs TYPE: ATSP"),
        ("TYPE: CVRP\nDIMENSION: 2", 'line 1: TYPE is "CVRP"'),
        ("TYPE: TOUR\nTOUR_SECTION\n1 2 3 -1", "a TSPLIB tour, not a graph"),
    ],
)
def test_a_faulty_file(text, message, write):
    with pytest.raises(InputError, match=message):
        read_graph(write(text))


@pytest.mark.parametrize(
    "weights", [(1, 2.5, 3), (1.5, 2.5, 3.5), (-1, 2, 3), (1, 2**53 + 1, 3), (1, 2**64, 3)]
)
def test_weights_stay_as_they_are_written(weights, write):
    graph = read_graph(write(EXPLICIT.format("TSP", 3, "UPPER_ROW", " ".join(map(str, weights)))))
    assert [repr(weight) for *_, weight in graph.edges(data="weight")] == list(map(repr, weights))


def test_coordinates_need_their_metric_but_not_their_number(write):
    text = "TYPE: TSP\n{}NODE_COORD_SECTION\n1 0 0\n2 3 4.1\nEOF"
    with pytest.raises(InputError, match="EDGE_WEIGHT_TYPE : EUC_2D"):
        read_graph(write(text.format("")))
    graph = read_graph(write(text.format("EDGE_WEIGHT_TYPE : EUC_2D\n")))
    assert list(graph.edges(data="weight")) == [(1, 2, 5)]
