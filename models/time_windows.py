"""A round trip with time windows.

A van leaves stop 0 at time 0, calls at every other stop, and comes back. Each stop is open for a while. The
van may wait for a stop to open, but must not come late. Find the trip with the least driving.
"""

from collections.abc import Mapping, Sequence

import cpknight as ck

MINUTES = [
    [0, 12, 25, 31, 18, 9],
    [12, 0, 14, 27, 24, 17],
    [25, 14, 0, 16, 26, 28],
    [31, 27, 16, 0, 19, 29],
    [18, 24, 26, 19, 0, 11],
    [9, 17, 28, 29, 11, 0],
]
OPEN = {1: (60, 90), 2: (20, 50), 3: (30, 70), 4: (90, 130), 5: (0, 140)}


def time_windows(minutes: Sequence[Sequence[int]], windows: Mapping[int, tuple[int, int]]) -> ck.CircuitModel:
    # The van makes the cheapest round trip from stop 0.
    model = ck.CircuitModel(ck.HamiltonianCycle.from_matrix(minutes, start=0))

    def driving(origin: int, target: int) -> int:
        return minutes[origin][target]

    # It calls at each stop while that is open.
    calls = {stop: model.arrival(stop, driving, wait=True) for stop in windows}
    for stop, (opens, closes) in windows.items():
        with model.rule(f"stop {stop} is open from {opens} to {closes}"):
            model.cp.add_linear_constraint(calls[stop], opens, closes)
    return model


if __name__ == "__main__":
    print(ck.solve(time_windows(MINUTES, OPEN)))
    print(ck.solve(time_windows(MINUTES, OPEN | {1: (0, 15), 5: (0, 15)})))
