"""Cheapest and longest tours."""
