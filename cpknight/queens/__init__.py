"""Queens, or any other pieces, that do not attack each other."""
