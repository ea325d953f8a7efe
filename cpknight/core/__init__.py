"""What every puzzle shares: problems, results, options, the clock, and the ways to solve, list and count."""
