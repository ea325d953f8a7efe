"""Proofs by a SAT solver that a problem has no solution. See docs/certificates.md.

To trust one, read `formula.py`, `check.py` and the puzzle's own `formula.py`. Nothing else is trusted.
"""
