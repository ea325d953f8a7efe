"""Random tours, and puzzles made from them."""
