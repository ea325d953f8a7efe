"""The Hamiltonian cycle.

Some pairs of cities are joined by roads. A traveller wants to visit every city exactly once, and come
home. Hamilton sold this as a game in which the cities are the corners of a dodecahedron.
"""

import networkx as nx

import cpknight as ck


def hamiltonian_cycle(roads: nx.Graph) -> ck.Model:
    model = ck.Model()
    number = {city: index for index, city in enumerate(roads)}

    # Each road may be driven in either direction.
    drives = {(u, v): model.cp.new_bool_var(f"{u}>{v}") for u in roads for v in roads[u] if u != v}

    # The drives form one circuit. A city's loop would let the circuit skip it, so every loop is false.
    arcs = [(number[u], number[v], driven) for (u, v), driven in drives.items()]
    model.cp.add_circuit([*arcs, *((index, index, False) for index in number.values())])

    # No road is used there and back. Tracking roads, not drives, counts a cycle and its reverse as one.
    used = {(u, v): drives[u, v] + drives[v, u] for u, v in roads.edges if u != v}
    for times in used.values():
        model.cp.add(times <= 1)
    model.track("used", used)
    return model


def with_the_builder(roads: nx.Graph) -> ck.CircuitModel:
    """The short way, which also takes one-way roads, and gives its answers as checked tours."""
    return ck.CircuitModel(ck.HamiltonianCycle(roads))


if __name__ == "__main__":
    dodecahedron = nx.dodecahedral_graph()
    model = hamiltonian_cycle(dodecahedron)
    cycle = nx.Graph(road for road, times in model.solve().values["used"].items() if times)
    print("a cycle:", *nx.dfs_preorder_nodes(cycle, 0))
    print("the dodecahedron has", model.count(), "cycles")
    print(with_the_builder(dodecahedron).solve())
