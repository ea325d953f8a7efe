"""A small file in each format. Every graph is the house: a square 1 2 3 4, with a roof 1 5 2."""

from cpknight import read_board, read_graphs, read_meetings

HOUSE = [(1, 2), (2, 3), (3, 4), (1, 4), (1, 5), (2, 5)]


def for_each_edge(template):
    return "".join(template.format(u, v) for u, v in HOUSE)


ROWS = "0 1 0 1 1\n1 0 1 0 1\n0 1 0 1 0\n1 0 1 0 0\n1 1 0 0 0\n"
HCP = "NAME : house\nTYPE : HCP\nDIMENSION : 5\nEDGE_DATA_FORMAT : {}\nEDGE_DATA_SECTION\n{}-1\nEOF\n"

# Each has its format, and its text.
GRAPHS = {
    "matrix": ("matrix", ROWS),
    "counted matrix": ("matrix", "5\n" + ROWS),
    "named matrix": (
        "matrix",
        " 1 2 3 4 5\n" + "".join(f"{number} {row}\n" for number, row in enumerate(ROWS.splitlines(), 1)),
    ),
    "edge list": ("edgelist", for_each_edge("{} {}\n")),
    "edge table": ("edgelist", "from to weight\n" + for_each_edge("{} {} 7\n")),
    "dimacs": ("dimacs", "p edge 5 6\n" + for_each_edge("e {} {}\n")),
    "hcp edges": ("tsplib", HCP.format("EDGE_LIST", for_each_edge("{} {}\n"))),
    "hcp lists": ("tsplib", HCP.format("ADJ_LIST", "1 2 4 5 -1\n2 3 5 -1\n3 4 -1\n")),
    "graph6": ("graph6", "Dlo\n"),
    "sparse6": ("sparse6", ":DaWI@\n"),
    "gml": (
        "gml",
        "graph [\n"
        + "".join(f"node [ id {node} ]\n" for node in range(1, 6))
        + for_each_edge("edge [ source {} target {} ]\n")
        + "]\n",
    ),
    "graphml": (
        "graphml",
        '<?xml version="1.0"?>\n<graphml>\n<graph edgedefault="undirected">\n'
        + "".join(f'<node id="{node}"/>\n' for node in range(1, 6))
        + for_each_edge('<edge source="{}" target="{}"/>\n')
        + "</graph>\n</graphml>\n",
    ),
}


def read_edges(path):
    return [(sorted(graph), sorted(graph.edges(data="weight"))) for graph in read_graphs(path)]


# Each has its reader, and its text.
FILES = {
    **{name: (read_edges, text) for name, (_, text) in GRAPHS.items()},
    "tsp points": (
        read_edges,
        "TYPE : TSP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : GEO\n"
        "NODE_COORD_SECTION\n1 46.57 7.27\n2 47.34 7.35\n3 47.22 8.33\nEOF\n",
    ),
    "atsp": (
        read_edges,
        "TYPE : ATSP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : EXPLICIT\nEDGE_WEIGHT_FORMAT : FULL_MATRIX\n"
        "EDGE_WEIGHT_SECTION\n999 1 2\n3 999 4\n5 0 999\nFIXED_EDGES_SECTION\n1 2\n-1\nEOF\n",
    ),
    "board": (read_board, ". . # .\n. . . .\n# . . .\n"),
    "meetings": (read_meetings, "2\nA1 B2 C3\nH8 H8 D5\n"),
}
