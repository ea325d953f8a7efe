"""Evidence that there is no tour: short obstacles, a class for each kind, and refutations."""
