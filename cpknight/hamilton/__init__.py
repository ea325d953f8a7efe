"""Methods for Hamiltonian cycles on a bare numbered graph. They know no board and no `Result`."""
