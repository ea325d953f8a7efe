"""Released names are kept for good, so a change to this list must only ever add to it."""

import subprocess
import sys

import cpknight as ck

PUBLIC = """
    BISHOP KING KNIGHT QUEEN ROOK Board Piece
    HamiltonianCycle HamiltonianPath KnightTour LongestCycle LongestPath Meeting Queens
    Placement Rendezvous Tour Options Result Status InputError InvalidSolution TimeLimitExceeded
    CircuitModel MeetingModel Model QueensModel count solutions solve strategy strategy_names
    Comparison compare draw load save read_board read_graph read_graphs read_meetings
    NotApplicable Problem SimpleCycle SimplePath make_puzzle sample
"""


def test_the_public_names():
    assert sorted(ck.__all__) == sorted(PUBLIC.split())
    assert all(getattr(ck, name) is not None for name in ck.__all__)


def test_importing_the_package_does_not_load_cp_sat():
    script = (
        "import sys; from cpknight import Board, draw, read_graph, solve; print('ortools' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
