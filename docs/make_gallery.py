"""Draws each puzzle of the catalogue, unsolved and solved, for its README.

python -m docs.make_gallery
"""

from pathlib import Path

import networkx as nx

import cpknight as ck
from models import (
    camelot,
    domination,
    fewest_turns,
    hidato,
    masyu,
    numbered_tour,
    numberlink,
    peaceable_armies,
    prize_collecting,
    region_queens,
    slitherlink,
    symmetric_tour,
    time_windows,
    uncrossed_path,
    yajilin,
    zip_puzzle,
)
from models._grids import parse


def examples():
    """A problem, or a builder, for each file of the catalogue."""
    return {
        "slitherlink": slitherlink.Slitherlink(parse(slitherlink.EXAMPLE)),
        "masyu": masyu.Masyu(parse(masyu.EXAMPLE)),
        "hidato": hidato.Hidato(parse(hidato.EXAMPLE)),
        "yajilin": yajilin.Yajilin(parse(yajilin.EXAMPLE)),
        "numberlink": numberlink.Numberlink(parse(numberlink.EXAMPLE)),
        "zip_puzzle": zip_puzzle.Zip(parse(zip_puzzle.EXAMPLE)),
        "region_queens": region_queens.RegionQueens(region_queens.REGIONS),
        "domination": domination.Domination(ck.Board.rectangle(7)),
        "peaceable_armies": peaceable_armies.PeaceableArmies(ck.Board.rectangle(5)),
        "numbered_tour": ck.KnightTour(6, clues=numbered_tour.CLUES),
        "knights_tour": ck.KnightTour(5, start="a1"),
        "symmetric_tour": symmetric_tour.symmetric_tour(6, quarter_turn=True),
        "fewest_turns": fewest_turns.fewest_turns(6),
        "uncrossed_path": uncrossed_path.uncrossed_path(5),
        "queens": ck.Queens(8),
        "meeting": ck.Meeting(8, ["a1", "a8", "h1", "h8"]),
        "camelot": camelot.camelot(*camelot.parse(camelot.EXAMPLE)),
        "hamiltonian_cycle": ck.HamiltonianCycle(nx.dodecahedral_graph()),
        "time_windows": time_windows.time_windows(time_windows.MINUTES, time_windows.OPEN),
        "prize_collecting": prize_collecting.prize_collecting(
            prize_collecting.COSTS, prize_collecting.PRIZES
        ),
    }


if __name__ == "__main__":
    folder = Path(__file__).parents[1] / "models" / "pictures"
    folder.mkdir(exist_ok=True)
    for name, example in examples().items():
        result = ck.solve(example, workers=1)
        ck.save(result.problem, folder / f"{name}.svg")
        ck.save(result, folder / f"{name}-solved.svg")
