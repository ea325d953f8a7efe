"""Tilings for the tests, made from formulas that know nothing of how moves are derived."""

import math
import random


def squares(rows, columns):
    return [[(c, -r), (c, -r - 1), (c + 1, -r - 1), (c + 1, -r)] for r in range(rows) for c in range(columns)]


def hexagons(cells):
    corners = [(math.sin(k * math.tau / 6), math.cos(k * math.tau / 6)) for k in range(6)]
    return [[(math.sqrt(3) * (r + q / 2) + x, y - 1.5 * q) for x, y in corners] for q, r in cells]


def bent(rows, columns, point):
    """A rectangle's squares, with each corner put at `point(row, angle)`."""
    return [[point(-y, x * math.tau / columns) for x, y in square] for square in squares(rows, columns)]


def ring(rows, columns):
    return bent(rows, columns, lambda r, a: ((r + 2) * math.cos(a), (r + 2) * math.sin(a)))


def doughnut(rows, columns):
    def point(row, angle):
        reach = 3 + math.cos(row * math.tau / rows)
        return reach * math.cos(angle), reach * math.sin(angle), math.sin(row * math.tau / rows)

    return bent(rows, columns, point)


def twisted_band(rows, columns):
    def point(row, angle):
        across = row / rows - 0.5
        reach = 2 + across * math.cos(angle / 2)
        return reach * math.cos(angle), reach * math.sin(angle), across * math.sin(angle / 2)

    return bent(rows, columns, point)


def mixed(rows, columns, seed):
    """Squares, some cut into triangles, and some given a fifth or sixth corner in the middle of a side."""
    rng = random.Random(seed)
    has_middle, tiles = {}, []
    for a, b, c, d in squares(rows, columns):
        for tile in rng.choice([[[a, b, c, d]], [[a, b, c, d]], [[a, b, c], [a, c, d]]]):
            corners = []
            for p, q in zip(tile, tile[1:] + tile[:1], strict=True):
                middle = (p[0] + q[0]) / 2, (p[1] + q[1]) / 2
                corners += [p, middle] if has_middle.setdefault(middle, rng.random() < 0.15) else [p]
            tiles.append(corners)
    return tiles


def jumbled(tiles, seed=0, noise=0.0):
    """The same tiles, each listed from any corner and in either sense."""
    rng = random.Random(seed)
    listed = []
    for tile in tiles:
        first = rng.randrange(len(tile))
        corners = (tile[first:] + tile[:first])[:: rng.choice([1, -1])]
        listed.append([tuple(x + rng.uniform(-noise, noise) for x in corner) for corner in corners])
    return listed
