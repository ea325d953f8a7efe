"""Checking, without a solver, that there is no tour."""
