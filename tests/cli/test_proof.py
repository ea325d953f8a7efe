"""--proof, and the files of a refutation."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("line", ["queens 3", "tour 3x8 --closed"])
def test_a_proof_is_verified_and_its_lack_is_pointed_out(cpknight, line):
    unproved = cpknight("verify -", stdin=cpknight(f"{line} --json").out)
    assert (unproved.status, "--proof" in unproved.out) == (1, True)
    assert cpknight("verify -", stdin=cpknight(f"{line} --json --proof").out).status == 0


def test_a_refutation_is_saved_for_other_checkers(cpknight):
    assert [cpknight(f"queens 3 --proof --output no.{kind}").status for kind in ("cnf", "drat")] == [3, 3]
    assert "\np cnf " in Path("no.cnf").read_text()
    assert Path("no.drat").read_text().splitlines()[-1] == "0"


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("queens 3 --proof --count", 2, "cannot go with --count"),
        ("queens 3 --output no.cnf", 2, "add --proof"),
        ("tour 4x4 --all-starts --proof --output no.cnf", 2, "one refutation"),
        ("queens 4 --proof --output no.cnf", 0, "holds no refutation"),
        ("tour 5x5 --closed --proof --output no.cnf", 3, 'short certificate, "colours"'),
    ],
)
def test_a_proof_that_cannot_be_saved_is_explained(cpknight, line, status, message):
    outcome = cpknight(line)
    assert (outcome.status, message in outcome.err, Path("no.cnf").exists()) == (status, True, False)
