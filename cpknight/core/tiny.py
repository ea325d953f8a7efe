"""What the brief searches on sets of bits have in common."""

import random
from collections.abc import Iterator

from cpknight.core.options import Options

STEPS = 1_000


class NotTiny(Exception):
    """The problem is too large, or the steps ran out."""


def members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def spend(steps: Iterator[int]) -> None:
    if next(steps, None) is None:
        raise NotTiny


def random_ranks(count: int, options: Options) -> list[float]:
    chance = random.Random(options.seed)
    return [chance.random() for _ in range(count)]
