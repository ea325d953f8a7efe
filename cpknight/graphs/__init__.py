"""Graphs in arrays, and their labels."""
