"""The Hamiltonian cycle.

Some pairs of cities are joined by roads. A traveller wants to visit every city exactly once, and come
home. Hamilton sold this as a game in which the cities are the corners of a dodecahedron.
"""

import networkx as nx

import cpknight as ck


def hamiltonian_cycle(roads: nx.Graph) -> ck.CircuitModel:
    # Each road is travelled or not, and those travelled form one circuit through every city.
    return ck.CircuitModel(ck.HamiltonianCycle(roads))


if __name__ == "__main__":
    model = hamiltonian_cycle(nx.dodecahedral_graph())
    print(model.solve())
    print("the dodecahedron has", model.count(), "cycles")
