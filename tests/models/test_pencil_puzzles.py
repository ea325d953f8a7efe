"""Slitherlink, Masyu and Hidato, against their rules applied to every loop or path of a small grid."""

import random
from itertools import pairwise, product

import networkx as nx
import pytest

import cpknight as ck
from models import hidato, masyu, slitherlink
from models._grids import parse
from tests import brute_force

LOOPS = list(nx.simple_cycles(nx.grid_2d_graph(4, 4)))


def edges(loop):
    return brute_force.drawing(loop, closed=True, directed=False)


def sides_on(loop, row, column):
    square = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)]
    return str(len(edges(loop) & edges(square)))


def pearl_that_fits(loop, row, column):
    def is_straight(i):
        before, after = loop[(i - 1) % len(loop)], loop[(i + 1) % len(loop)]
        return before[0] == after[0] or before[1] == after[1]

    if (row, column) not in loop:
        return "-"
    i = loop.index((row, column))
    if is_straight(i - 1) and is_straight(i + 1):
        return "-" if is_straight(i) else "b"
    return "w" if is_straight(i) else "-"


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("state", "side", "entry"), [(slitherlink.slitherlink, 3, sides_on), (masyu.masyu, 4, pearl_that_fits)]
)
def test_the_loops_are_those_that_keep_the_rules(state, side, entry, seed):
    rng = random.Random(seed)
    hidden = rng.choice(LOOPS)
    entries = {square: entry(hidden, *square) for square in product(range(side), repeat=2)}
    known = [square for square in entries if entries[square] != "-"]
    clues = rng.sample(known, min(3, len(known)))
    grid = [[entries[r, c] if (r, c) in clues else "-" for c in range(side)] for r in range(side)]
    expected = {edges(loop) for loop in LOOPS if all(entry(loop, *clue) == entries[clue] for clue in clues)}
    assert {edges(tour.nodes) for tour in ck.solutions(state(grid))} == expected


def test_a_black_pearl_needs_room_for_both_legs():
    assert ck.count(masyu.masyu(parse("3 3\nb - -\n- - -\n- - b"))) == 1
    assert ck.count(masyu.masyu(parse("3 3\n- - -\n- b -\n- - -"))) == 0


def test_hidato_numbers_a_path_round_a_hole():
    nodes = ck.solve(hidato.hidato(parse(hidato.EXAMPLE))).solution.nodes
    grid = parse(hidato.EXAMPLE)
    assert all(grid[row][column] in ("-", str(step)) for step, (row, column) in enumerate(nodes, start=1))
    assert len(set(nodes)) == 24
    assert all(max(abs(a - c), abs(b - d)) == 1 for (a, b), (c, d) in pairwise(nodes))


@pytest.mark.parametrize("module", [slitherlink, masyu, hidato])
def test_each_example_has_one_answer(module):
    state = getattr(module, module.__name__.removeprefix("models."))
    assert ck.count(state(parse(module.EXAMPLE))) == 1
