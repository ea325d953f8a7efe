"""What the brief searches on sets of bits have in common."""

import random
from collections.abc import Iterator

from cpknight.core.outcomes import GaveUp

STEPS = 1_000


def members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def spend(steps: Iterator[int]) -> None:
    if next(steps, None) is None:
        raise GaveUp


def random_ranks(count: int, seed: int) -> list[float]:
    rng = random.Random(seed)
    return [rng.random() for _ in range(count)]
