"""Published existence rules, counts and optima. An OEIS number or the authors name each source."""

from itertools import combinations_with_replacement, product

import networkx as nx
import pytest

import cpknight as ck
from cpknight import Board, KnightTour, Queens


def has_tour(board, strategy="auto", **rules):
    result = ck.solve(KnightTour(board, **rules), strategy)
    assert result.status != "unknown"
    return result.status == "feasible"


@pytest.mark.parametrize(("strategy", "longest"), [("auto", 12), ("cpsat", 8)])
def test_rectangles(strategy, longest):
    """Schwenk's rule for closed tours, and its counterpart for open ones."""
    for m, n in combinations_with_replacement(range(1, longest + 1), 2):
        no_closed = m * n % 2 or m in (1, 2, 4) or (m, n) in [(3, 4), (3, 6), (3, 8)]
        no_open = m == 1 < n or m == 2 or (m, n) in [(3, 3), (3, 5), (3, 6), (4, 4)]
        assert has_tour(Board.rectangle(m, n), strategy, closed=True) == (not no_closed), (m, n)
        assert has_tour(Board.rectangle(n, m), strategy) == (not no_open), (m, n)


@pytest.mark.parametrize("side", [6, 7])
def test_given_ends(side):
    """Conrad, Hindrichs, Morsy and Wegener."""
    for start, end in product([(0, 0), (1, 2), (3, 3)], Board.rectangle(side)):
        if start != end:
            colours = {sum(start) % 2, sum(end) % 2}
            assert has_tour(side, start=start, end=end) == (colours == ({0} if side % 2 else {0, 1}))


def test_frames():
    """Srichote, Boonklurb and Singhun."""
    for (m, n), width in product(combinations_with_replacement(range(3, 11), 2), (1, 2, 3, 4)):
        if m > 2 * width:
            frame = Board.rectangle(m, n).without(product(range(width, m - width), range(width, n - width)))
            assert has_tour(frame, closed=True) == ((m, n) == (3, 3) or width >= 3), (m, n, width)


WITHOUT_CLOSED_TOUR = {
    Board.torus: lambda m, n: False,
    Board.klein: lambda m, n: False,
    Board.cylinder: lambda m, n: m == 1 or (m in (2, 4) and n % 2 == 0),
    Board.mobius: lambda m, n: (
        m == 1 or (n == 1 and m in (3, 4, 5)) or (m, n % 2) in [(2, 0), (4, 1)] or (m, n) == (3, 4)
    ),
}


@pytest.mark.parametrize("surface", WITHOUT_CLOSED_TOUR)
def test_wrapped_boards(surface):
    for m, n in product(range(1, 7), repeat=2):
        if m * n >= 3:
            assert has_tour(surface(m, n), closed=True) == (not WITHOUT_CLOSED_TOUR[surface](m, n)), (m, n)


def test_boxes():
    for a, b, c in combinations_with_replacement(range(2, 6), 3):
        assert has_tour(Board.box(a, b, c), closed=True) == (a * b * c % 2 == 0 and b >= 3 and c >= 4)


@pytest.mark.parametrize(
    ("leap", "rows", "expected"),
    [((1, 4), 9, True), ((1, 4), 10, True), ((1, 4), 8, False), ((2, 3), 10, True), ((2, 3), 9, False)],
)
def test_leapers(leap, rows, expected):
    assert has_tour(Board.rectangle(rows, 10), closed=True, piece=ck.Piece.leaper(*leap)) == expected


@pytest.mark.parametrize(
    ("shape", "is_a_start"),
    [
        ((3, 4), lambda row, col: col in (0, 3)),
        ((4, 5), lambda row, col: row in (0, 3)),
        ((3, 7), lambda row, col: (row + col) % 2 == 0 and (row, col) != (1, 3)),
        ((5, 5), lambda row, col: (row + col) % 2 == 0),
        ((8, 8), lambda row, col: True),
    ],
)
def test_starts(shape, is_a_start):
    board = Board.rectangle(*shape)
    assert [has_tour(board, start=cell) for cell in board] == [is_a_start(*cell) for cell in board]


@pytest.mark.parametrize(
    ("shape", "closed", "expected"),
    [
        ((3, 10), True, 16),  # A070030
        ((3, 32), True, 1_227_776_129_152),
        ((5, 6), True, 8),  # A175855
        ((6, 6), True, 9_862),  # A001230
        ((3, 4), False, 8),  # A169696
        ((3, 8), False, 396),
        ((4, 6), False, 744),  # A079137
        ((5, 5), False, 864),  # A083386
    ],
)
def test_tour_counts(shape, closed, expected):
    assert ck.count(KnightTour(Board.rectangle(*shape), closed=closed)) == expected


@pytest.mark.parametrize(("start", "expected"), [("a1", 304), ("c3", 64), ("b2", 56), ("a2", 0)])
def test_5x5_counts_by_start(start, expected):
    """A165134."""
    assert ck.count(KnightTour(5, start=start)) == expected


@pytest.mark.parametrize("strategy", ["auto", "cpsat", "backtracking", "elimination"])
def test_cycle_counts(strategy):
    graphs = nx.grid_2d_graph(4, 4), nx.hypercube_graph(3), nx.dodecahedral_graph(), nx.petersen_graph()
    assert [ck.count(ck.HamiltonianCycle(graph), strategy) for graph in graphs] == [6, 6, 30, 0]


@pytest.mark.parametrize("strategy", ["auto", "cpsat", "backtracking"])
def test_queens_counts(strategy):
    """A000170, A002562, A051906 and A051223."""
    assert [ck.count(Queens(n), strategy) for n in range(1, 9)] == [1, 0, 0, 2, 10, 4, 40, 92]
    assert [ck.count(Queens(n), strategy, up_to_symmetry=True) for n in range(1, 9)] == [
        1,
        0,
        0,
        1,
        2,
        1,
        6,
        12,
    ]
    assert [ck.count(Queens(Board.torus(n)), strategy) for n in (4, 5, 6, 7)] == [0, 10, 0, 28]
    assert [ck.count(Queens(n, piece=ck.QUEEN | ck.KNIGHT), strategy) for n in (8, 9, 10)] == [0, 0, 4]


def test_most_queens():
    """A085801 and A068940."""

    def most(board):
        result = ck.solve(Queens(board, number="max"))
        assert result.status == "optimal"
        return result.objective

    assert [most(Board.torus(n)) for n in range(1, 8)] == [1, 1, 1, 2, 5, 4, 7]
    assert [most(Board.box(n, n, n)) for n in range(1, 5)] == [1, 1, 4, 7]
    assert most(100) == 100


@pytest.mark.parametrize("strategy", ["auto", "cpsat", "bfs"])
def test_meetings(strategy):
    def cost(starts, **rules):
        return ck.solve(ck.Meeting(8, starts, **rules), strategy).objective

    corners = ["a1", "a8", "h1", "h8"]
    assert [cost(["a1", "b2"]), cost(["d4", "e5"])] == [4, 2]
    assert [cost(corners), cost(corners, objective="longest")] == [12, 4]
    assert ck.solve(ck.Meeting(3, ["a1", "b2"]), strategy).status == "infeasible"


def test_6x6_closed_tours_up_to_symmetry():
    """Jelliss."""
    assert ck.count(KnightTour(6, closed=True), up_to_symmetry=True) == 1_245
