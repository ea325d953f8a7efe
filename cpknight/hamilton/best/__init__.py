"""Cheapest and longest cycles: a good one, a bound on all, and a model of the edges that could do better."""
