"""Models as users would write them, for `corpus.py`. Several state one rule in different ways."""

import json
import math
import random
import sys
from collections import defaultdict
from itertools import combinations, pairwise, permutations
from pathlib import Path

import networkx as nx

import cpknight as ck

sys.path.insert(0, str(Path(__file__).parent.parent))
from models._grids import parse
from models.fewest_turns import fewest_turns
from models.hidato import hidato
from models.knights_tour import knights_tour
from models.masyu import masyu
from models.prize_collecting import prize_collecting
from models.slitherlink import slitherlink
from models.time_windows import time_windows
from models.uncrossed_path import uncrossed_path
from models.yajilin import yajilin

STEP = ck.Piece.leaper(0, 1)


# Loop puzzles.


def puzzle_rows(data, genre, name):
    records = map(json.loads, (data / "puzzles" / f"{genre}.jsonl").read_text().splitlines())
    return next(record["puzzle"] for record in records if record["name"] == name)


def slitherlink_by_tables(grid):
    model = ck.SimpleCycle(nx.grid_2d_graph(len(grid) + 1, len(grid[0]) + 1)).model()
    for row, line in enumerate(grid):
        for column, entry in enumerate(line):
            if entry != "-":
                corners = [(row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)]
                sides = [model.edge(u, v) for u, v in pairwise([*corners, corners[0]])]
                rows = [[side in used for side in range(4)] for used in combinations(range(4), int(entry))]
                model.cp.add_allowed_assignments(sides, rows)
    return model


def country_road(text):
    (height, width), *rows = (line.split() for line in text.splitlines())
    cells, countries = nx.grid_2d_graph(int(height), int(width)), defaultdict(set)
    for row, column in cells:
        countries[rows[int(height) + row][column]].add((row, column))
    model = ck.SimpleCycle(cells).model()
    for country in countries.values():
        border = list(nx.edge_boundary(cells, country))
        model.cp.add(sum(model.edge(u, v) for u, v in border) == 2)
        for u, v in border:
            model.cp.add_bool_or(model.visits(u), model.visits(v))
        for number in {rows[row][column] for row, column in country} - {"-"}:
            model.cp.add(sum(map(model.visits, country)) == int(number))
    return model


# Routes with side rules.


def distances(count, seed, side=100):
    rng = random.Random(seed)
    points = [(rng.randrange(side), rng.randrange(side)) for _ in range(count)]
    return [[round(math.dist(a, b)) for b in points] for a in points]


def windows(minutes, width):
    """Round the times of a random trip, so that there is one."""
    rng, now, found = random.Random(3), 0, {}
    for a, b in pairwise([0, *rng.sample(range(1, len(minutes)), len(minutes) - 1)]):
        now += minutes[a][b]
        found[b] = max(0, now - rng.randrange(width)), now + rng.randrange(width)
    return found


def windows_by_enforced_sums(count, width):
    minutes = distances(count, 3)
    model = ck.HamiltonianCycle.from_matrix(minutes, start=0).model()
    limits = {0: (0, 0), **windows(minutes, width)}
    at = [model.cp.new_int_var(*limits[stop], f"time {stop}") for stop in range(count)]
    for a, b in permutations(range(count), 2):
        if b:
            model.cp.add(at[b] >= at[a] + minutes[a][b]).only_enforce_if(model.arc(a, b))
    return model


def windows_by_arrival(count, width):
    return time_windows(minutes := distances(count, 3), windows(minutes, width))


def prizes_by_edges(count):
    cost, rng, graph = distances(count, 4), random.Random(4), nx.complete_graph(count)
    model = ck.SimpleCycle(graph, through=[0]).model()
    travel = sum(cost[u][v] * model.edge(u, v) for u, v in graph.edges)
    model.cp.minimize(travel - sum(rng.randrange(30) * model.visits(stop) for stop in graph))
    return model


def prizes_with_a_budget(count, budget):
    rng = random.Random(5)
    return prize_collecting(distances(count, 5), [rng.randrange(60) for _ in range(count)], budget)


def cities(count, **keywords):
    return ck.HamiltonianCycle.from_matrix(distances(count, 1, 10_000), start=0, **keywords).model()


def few_of_the_best_roads(count):
    """At most five of ten roads to nearest neighbours, which the cheapest tour nearly all takes."""
    model, cost = cities(count), distances(count, 1, 10_000)
    roads = [(u, min(set(range(count)) - {u}, key=cost[u].__getitem__)) for u in range(10)]
    model.cp.add(sum(model.edge(*road) for road in roads) <= 5)
    model.cp.add_bool_or(model.edge(11, 12), model.edge(13, 14), model.edge(15, 16))
    return model


def tolls(count):
    model, rng = cities(count), random.Random(6)
    model.cp.add(
        model.total({road: rng.randrange(20) for road in combinations(range(count), 2)}) <= 7 * count
    )
    return model


def shortest_longest_road(count):
    model, cost = cities(count), distances(count, 1, 10_000)
    longest = model.cp.new_int_var(0, 15_000, "longest")
    for u, v in combinations(range(count), 2):
        model.cp.add(longest >= cost[u][v]).only_enforce_if(model.edge(u, v))
    model.cp.minimize(longest)
    return model


def cost_of_each_stop(count):
    cost = distances(count, 7, 1_000)
    model = ck.HamiltonianCycle(nx.complete_graph(count)).model()
    paid = [model.cp.new_int_var(0, 1_500, f"paid {stop}") for stop in range(count)]
    for u, v in permutations(range(count), 2):
        model.cp.add(paid[u] == cost[u][v]).only_enforce_if(model.arc(u, v))
    model.cp.minimize(sum(paid))
    return model


def pickups_before_deliveries(count):
    model = cities(count)
    for pickup in range(1, 9, 2):
        model.cp.add(model.position(pickup) < model.position(pickup + 1))
    return model


# Boards.


def lines(model):
    """Each square with two neighbours, and whether the three are in line."""
    graph = model.problem.graph
    for square in graph:
        for before, after in combinations(graph[square], 2):
            is_straight = all(a + b == 2 * middle for a, middle, b in zip(before, square, after, strict=True))
            yield before, square, after, is_straight


def fewest_turns_by(function, side):
    model, turns = ck.KnightTour(side, closed=True).model(), []
    for before, square, after, is_straight in lines(model):
        if not is_straight:
            turns.append(model.cp.new_bool_var(""))
            getattr(model.cp, function)(turns[-1], [model.edge(before, square), model.edge(square, after)])
    model.cp.minimize(sum(turns))
    return model


def random_weights(side, *, is_straight_allowed=True):
    model, rng = ck.KnightTour(side, closed=True).model(), random.Random(0)
    model.cp.minimize(sum(rng.randint(1, 100) * model.edge(u, v) for u, v in model.problem.graph.edges))
    return model if is_straight_allowed else never_straight(model)


def never_straight(model):
    for before, square, after, is_straight in lines(model):
        if is_straight:
            model.cp.add(model.passes(before, square, after) == 0)
    return model


def mostly_steep(side):
    model = ck.KnightTour(side, closed=True).model()
    model.cp.add(model.total(lambda u, v: abs(u[0] - v[0]) == 2) >= 7 * side * side // 10)
    return model


def fewest_crossings(side):
    def side_of(line, cell):
        (row, column), (end_row, end_column) = line
        return (end_row - row) * (cell[1] - column) - (end_column - column) * (cell[0] - row)

    model, crossings = ck.KnightTour(side, closed=True).model(), []
    for one, other in combinations(model.problem.graph.edges, 2):
        if all(side_of(a, b[0]) * side_of(a, b[1]) < 0 for a, b in ((one, other), (other, one))):
            crossings.append(model.cp.new_bool_var(""))
            model.cp.add(model.edge(*one) + model.edge(*other) <= 1).only_enforce_if(~crossings[-1])
    model.cp.minimize(sum(crossings))
    return model


def squares_in_step(side):
    model = ck.KnightTour(side, closed=True, start="a1").model()
    model.cp.add(model.position("c3") + 31 == model.position("b1"))
    model.cp.add(model.position("e5") < model.position("c3"))
    return model


# Queens.


def heaviest_queens(side):
    model, rng = ck.Queens(side).model(), random.Random(0)
    model.cp.maximize(sum(rng.randrange(100) * model.queen(cell) for cell in model.problem.board))
    return model


def mirrored_queens(side):
    model = ck.Queens(side).model()
    for row in range(side // 2):
        model.cp.add(model.column(row) + model.column(side - 1 - row) == side - 1)
    return model


def queens_with_a_sum(side):
    model = ck.Queens(side).model()
    model.cp.add(model.column(0) + 2 * model.column(1) == model.column(side // 2) + 7)
    return model


def queens_without_knights_moves(side):
    model = ck.Queens(side).model()
    for rows, columns in ((1, 2), (2, 1)):
        for row in range(side - rows):
            for difference in (columns, -columns):
                model.cp.add(model.column(row) - model.column(row + rows) != difference)
    return model


def puzzles(data):
    def grid(genre, name):
        return parse(puzzle_rows(data, genre, name))

    return {
        "Slitherlink 30x40, by sums": lambda: slitherlink(grid("slitherlink", "195_30x40")),
        "Slitherlink 30x40, by tables": lambda: slitherlink_by_tables(grid("slitherlink", "368_30x40")),
        "Masyu 40x58": lambda: masyu(grid("masyu", "760_40x58")),
        "Hidoku 10x10": lambda: hidato(grid("hidoku", "499_10x10")),
        "Yajilin 20x21": lambda: yajilin(grid("yajilin", "393_20x21")),
        "Yajilin 39x57": lambda: yajilin(grid("yajilin", "528_39x57")),
        "Country Road 15x15": lambda: country_road(puzzle_rows(data, "country-road", "140_15x15")),
    }


OTHERS = {
    "80 stops in time windows, by enforced sums": lambda: windows_by_enforced_sums(80, 100),
    "40 stops in wide windows, by `arrival`": lambda: windows_by_arrival(40, 300),
    "60 stops with prizes": lambda: prizes_by_edges(60),
    "80 stops with prizes and a budget": lambda: prizes_with_a_budget(80, 400),
    "60 cities, 2 in order": lambda: cities(60, order=[4, 7]),
    "300 cities, 5 in order": lambda: cities(300, order=[1, 2, 3, 4, 5]),
    "300 cities, 3 clues": lambda: cities(300, clues={1: 50, 2: 120, 3: 200}),
    "1,000 cities, 6 in order": lambda: cities(1000, order=[1, 2, 3, 4, 5, 6]),
    "100 cities, rules on roads": lambda: few_of_the_best_roads(100),
    "300 cities, rules on roads": lambda: few_of_the_best_roads(300),
    "80 cities, a limit on tolls": lambda: tolls(80),
    "30 cities, 4 pickups before deliveries": lambda: pickups_before_deliveries(30),
    "50 cities, the shortest longest road": lambda: shortest_longest_road(50),
    "60 cities, costs by enforced sums": lambda: cost_of_each_stop(60),
    "Random weights, 24x24": lambda: random_weights(24),
    "Random weights and never straight on, 12x12": lambda: random_weights(12, is_straight_allowed=False),
    "Fewest turns, 8x8": lambda: fewest_turns(8),
    "Fewest turns, 16x16": lambda: fewest_turns(16),
    "Fewest turns, 16x16, by `min`": lambda: fewest_turns_by("add_min_equality", 16),
    "Fewest turns, 30x30, by products": lambda: fewest_turns_by("add_multiplication_equality", 30),
    "Fewest turns in single steps, 30x30": lambda: fewest_turns(30, STEP),
    "Fewest crossings, 8x8": lambda: fewest_crossings(8),
    "Longest uncrossed path, 6x6": lambda: uncrossed_path(6),
    "Never straight on, 50x50": lambda: never_straight(ck.KnightTour(50, closed=True).model()),
    "70% of the moves steep, 30x30": lambda: mostly_steep(30),
    "Two rules on positions, 16x16": lambda: squares_in_step(16),
    "One's own circuit, 70x70": lambda: knights_tour(70, closed=True),
    "The heaviest 20 queens": lambda: heaviest_queens(20),
    "60 queens in mirrored pairs": lambda: mirrored_queens(60),
    "200 queens with a sum": lambda: queens_with_a_sum(200),
    "100 queens without knight's moves": lambda: queens_without_knights_moves(100),
}
