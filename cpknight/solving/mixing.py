"""Samples from a Markov chain, which are given only once the chain has been seen to mix.

Exchanges need not lead from every solution to every other, and the solver's answers lean one way. So several
chains set out, each from a solution that has something which the others have never had. As in Gelman and
Rubin's test, they have mixed if nothing tells them apart.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from typing import Generic

import numpy as np

from cpknight.core.clock import check_time
from cpknight.core.errors import TimeLimitExceeded
from cpknight.core.options import Options
from cpknight.core.outcomes import A, Found, GaveUp, Refuted
from cpknight.graphs.adjacency import Bools, Ints
from cpknight.solving.puzzle import Draws

# The test takes so many samples from all the chains: fewer, the more work each is.
TEST_WORK, FEWEST_TESTED, MOST_TESTED = 30_000, 6, 72
FEWEST_CHAINS, MOST_CHAINS, SAMPLES_PER_CHAIN = 3, 6, 12
SHUFFLES = (1, 3, 9)  # Between two samples. Each number is tried in turn.
# A chain that moves less than this share of the distance between chains will not mix in a few more shuffles.
HOPELESS = 0.15
# A sample may be nearer to the one before it than to others by this share, beyond so many standard errors.
LIKENESS, STANDARD_ERRORS = 0.03, 3.5
FALSE_ALARM = 1e-3
PROBES, SECONDS_TO_PROBE, SECONDS_PER_WORK = 8, 1.0, 1e-3  # For a start that is unlike the others.


class NotMixed(GaveUp):
    """Random exchanges would give a biased sample."""


class Chain(ABC, Generic[A]):
    """An answer's features are numbers below `features`, such as those of its moves."""

    features: int
    work: int  # Of one shuffle, in about a twentieth of a millisecond.

    @abstractmethod
    def shuffled(self, answer: A) -> A: ...

    @abstractmethod
    def features_of(self, answer: A) -> Ints: ...

    @abstractmethod
    def probe(self, feature: int, is_wanted: bool, options: Options) -> Found[A] | Refuted:
        """An answer with or without the feature. It may raise `GaveUp`."""

    def warmed_up(self, start: A) -> A:
        return start


def well_mixed(chain: Chain[A], draws: Draws[A]) -> list[A]:
    """Raises `NotMixed`."""
    tested = min(max(TEST_WORK // chain.work, FEWEST_TESTED), MOST_TESTED)
    count = min(max(tested // SAMPLES_PER_CHAIN, FEWEST_CHAINS), MOST_CHAINS)
    runs: list[list[A]] = []
    for _ in range(count):
        start = _unlike(runs, chain, draws) if runs else draws.example
        runs.append(_run(chain, chain.warmed_up(start), 1, tested // count))
    for shuffles in SHUFFLES:
        if shuffles > 1:
            runs = [_run(chain, run[-1], shuffles, len(run)) for run in runs]
        if _have_mixed(_table(runs, chain)):
            return _drawn(runs, chain, shuffles, draws.number)
    raise NotMixed


def _run(chain: Chain[A], answer: A, shuffles: int, length: int) -> list[A]:
    return [answer := chain.shuffled(answer) for _ in range(shuffles * length)][shuffles - 1 :: shuffles]


def _drawn(runs: list[list[A]], chain: Chain[A], shuffles: int, number: int) -> list[A]:
    """Those of the test serve too. Its last come first, as they are farthest from the starts."""
    samples = [answer for moment in reversed(list(zip(*runs, strict=True))) for answer in moment]
    for run in islice(cycle(runs), max(0, number - len(samples))):
        run[:] = _run(chain, run[-1], shuffles, 1)
        samples += run
    return samples[:number]


def _table(runs: Sequence[Sequence[A]], chain: Chain[A]) -> Bools:
    """Whether each sample of each run has each feature."""
    table = np.zeros((len(runs), len(runs[0]), chain.features), dtype=bool)
    for rows, run in zip(table, runs, strict=True):
        for row, answer in zip(rows, run, strict=True):
            row[chain.features_of(answer)] = True
    return table


def _unlike(runs: list[list[A]], chain: Chain[A], draws: Draws[A]) -> A:
    """A start with a feature that no sample has had, or without one that all have, if such is soon found."""
    table = _table(runs, chain)
    is_never = np.asarray(~table.any(axis=(0, 1)))
    constant = np.flatnonzero(is_never | table.all(axis=(0, 1))).tolist()
    options = draws.options.within(SECONDS_TO_PROBE + SECONDS_PER_WORK * chain.work)
    with suppress(TimeLimitExceeded), options.clock.in_force():
        for feature in draws.rng.sample(constant, min(PROBES, len(constant))):
            seeded = replace(options, seed=draws.rng.randrange(2**30))
            with suppress(GaveUp):
                if isinstance(found := chain.probe(feature, bool(is_never[feature]), seeded), Found):
                    return found.answer
    check_time()
    return draws.fresh()


def _have_mixed(table: Bools) -> bool:
    """Raises `NotMixed` if they hardly move."""
    from scipy.special import chdtri

    chains, length, _ = table.shape
    table = table[:, :, table.any(axis=(0, 1)) & ~table.all(axis=(0, 1))]
    shares = table.mean(axis=1)
    overall = shares.mean(axis=0)

    # How many features differ between a sample and the next, and between samples of two chains.
    steps = (table[:, 1:] != table[:, :-1]).sum(axis=2)
    between = (shares @ (1 - shares).T)[~np.eye(chains, dtype=bool)].mean() * 2
    if steps.mean() <= HOPELESS * between:
        raise NotMixed
    noise = max(steps.std(), math.sqrt(steps.mean())) / math.sqrt(steps.size)
    if between - steps.mean() > LIKENESS * between + STANDARD_ERRORS * noise:
        return False

    # A few features that are stuck would be lost in those totals, so each gets a chi-square test.
    scores = length * np.square(shares - overall).sum(axis=0) / (overall * (1 - overall))
    return bool(scores.max() <= chdtri(chains - 1, FALSE_ALARM / len(scores)))
