"""Knight's tours, and Hamiltonian and other paths and cycles."""
