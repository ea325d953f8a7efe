"""The checks on solutions and certificates. They share no code with any solver."""
