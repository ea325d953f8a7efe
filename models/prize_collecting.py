"""A round trip that collects prizes.

Each stop has a prize, and each road a cost. Leave stop 0, call at any of the others, and come back. Collect
as much as possible beyond what the roads cost. With a budget for the roads, this is known as orienteering.
"""

from collections.abc import Sequence

import cpknight as ck

COSTS = [
    [0, 12, 25, 31, 18, 9],
    [12, 0, 14, 27, 24, 17],
    [25, 14, 0, 16, 26, 28],
    [31, 27, 16, 0, 19, 29],
    [18, 24, 26, 19, 0, 11],
    [9, 17, 28, 29, 11, 0],
]
PRIZES = [0, 30, 25, 5, 20, 15]


def prize_collecting(
    costs: Sequence[Sequence[int]], prizes: Sequence[int], budget: int | None = None
) -> ck.CircuitModel:
    # The trip starts at stop 0, and may leave out any other.
    model = ck.CircuitModel(ck.SimpleCycle.from_matrix(costs, start=0))

    # Its roads cost no more than the budget.
    if budget is not None:
        model.cp.add(model.cost <= budget)

    # It gains the prizes of the stops that it visits, less that cost.
    model.cp.maximize(sum(prize * model.visits(stop) for stop, prize in enumerate(prizes)) - model.cost)
    return model


if __name__ == "__main__":
    print(ck.solve(prize_collecting(COSTS, PRIZES)))
    print(ck.solve(prize_collecting(COSTS, PRIZES, budget=60)))
