"""Results and problems as files. This is above the puzzles, as a file says which it holds."""
