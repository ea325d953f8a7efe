"""One queen in each region.

A square board is divided into as many coloured regions as it has rows. Put one queen in each row, each
column and each region. No two may touch, even at a corner, but they may share a longer diagonal.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cpknight as ck

# A letter for each square's colour.
REGIONS = [
    "BAAAAAA",
    "BDDDDCA",
    "DDDDDCF",
    "DDDDECF",
    "DDDEEEF",
    "DDDGEEF",
    "DDDGEEF",
]


def region_queens(regions: Sequence[str]) -> ck.QueensModel:
    # Each row and column has one queen, and none touch: they attack as a rook and a king together.
    board = ck.Board.rectangle(len(regions))
    model = ck.QueensModel(ck.Queens(board, piece=ck.ROOK | ck.KING))

    # Each region has one queen.
    for colour in sorted(set("".join(regions))):
        region = [(row, column) for row, column in board if regions[row][column] == colour]
        model.cp.add_exactly_one(model.queen(square) for square in region)
    return model


@dataclass(frozen=True)
class RegionQueens(ck.Problem):
    """Put one queen in each row, column and region. No two may touch, even at a corner."""

    regions: Sequence[str]
    description = "Queens in regions"

    def model(self) -> ck.QueensModel:
        return region_queens(self.regions)

    def picture(self, queens: ck.Placement | None) -> str:
        board, letters = ck.Board.rectangle(len(self.regions)), sorted(set("".join(self.regions)))
        regions = {(row, column): letters.index(self.regions[row][column]) for row, column in board}
        fills = {
            square: f"hsl({360 * number // len(letters)}, 70%, 85%)" for square, number in regions.items()
        }
        return ck.draw(queens or ck.Placement([]), on=board, fills=fills, regions=regions)


if __name__ == "__main__":
    model = region_queens(REGIONS)
    print(model.solve())
    print("answers:", model.count())
