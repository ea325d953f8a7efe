"""Chessboard and Hamiltonian problems as constraint models."""
