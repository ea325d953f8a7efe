"""The pencil puzzles, against their rules applied to every loop or path of a small grid."""

import random
from itertools import pairwise, product

import networkx as nx
import pytest

import cpknight as ck
from models import hidato, masyu, numberlink, slitherlink, yajilin, zip_puzzle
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


@pytest.mark.parametrize("module", [slitherlink, masyu, hidato, numberlink, yajilin, zip_puzzle])
def test_each_example_has_one_answer(module):
    state = getattr(module, module.__name__.removeprefix("models."))
    assert ck.count(state(parse(module.EXAMPLE))) == 1


@pytest.mark.parametrize("clue", ["0e", "1e", "2e", "1s", "#"])
def test_yajilin_has_the_loops_that_keep_its_rules(clue):
    grid, free = [[clue, "-", "-", "-"], *[["-"] * 4] * 3], set(product(range(4), repeat=2)) - {(0, 0)}

    def keeps(loop):
        shaded = free - set(loop)
        pointed_at = sum(square[clue[-1] == "s"] == 0 for square in shaded)
        apart = all((r + 1, c) not in shaded and (r, c + 1) not in shaded for r, c in shaded)
        return (0, 0) not in loop and apart and (clue == "#" or pointed_at == int(clue[0]))

    assert {edges(tour.nodes) for tour in ck.solutions(yajilin.yajilin(grid))} == set(
        map(edges, filter(keeps, LOOPS))
    )


def test_numberlink_joins_equal_numbers_and_cannot_cross():
    grid = parse(numberlink.EXAMPLE)
    paths = numberlink.paths(ck.solve(numberlink.numberlink(grid)).solution)
    assert sorted(sorted([path[0], path[-1]]) for path in paths) == sorted(numberlink.ends(grid))
    assert sum(map(len, paths)) == 25
    assert ck.count(numberlink.numberlink(parse("3 3\n1 - 2\n- - -\n2 - 1"))) == 0
    assert ck.count(numberlink.numberlink(parse("1 2\n7 7"))) == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_made_zip_has_one_path_and_no_number_to_spare(seed):
    grid = zip_puzzle.make(4, seed).grid
    start, *between, end = numbers = zip_puzzle.waypoints(grid)
    graph = zip_puzzle.walled(grid).graph(zip_puzzle.STEP)
    paths = [path for path in nx.all_simple_paths(graph, start, end) if len(path) == 16]

    def through(squares):
        return sum([square for square in path if square in squares] == squares for path in paths)

    assert through(numbers) == 1
    assert all(through([each for each in numbers if each != spared]) > 1 for spared in between)


@pytest.mark.parametrize("seed", range(3))
def test_a_made_slitherlink_has_one_loop_and_no_number_to_spare(seed):
    clues = slitherlink.numbers(slitherlink.make(3, seed).grid)

    def loops(squares):
        return sum(all(sides_on(loop, *each) == str(clues[each]) for each in squares) for loop in LOOPS)

    assert loops(clues) == 1
    assert all(loops(clues.keys() - {spared}) > 1 for spared in clues)
