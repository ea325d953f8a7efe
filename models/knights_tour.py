"""The knight's tour.

A knight visits every square of a board exactly once. The tour is closed if one more move would bring
the knight back to where it began.
"""

import networkx as nx

import cpknight as ck


def knights_tour(board: ck.Board | int, *, closed: bool = False, start: str | None = None) -> ck.Model:
    board = ck.Board.rectangle(board) if isinstance(board, int) else board
    model, moves = ck.Model(), board.graph(ck.KNIGHT)
    number = {square: index for index, square in enumerate(moves)}

    # Each knight's move is made or not.
    made = {
        (u, v): model.cp.new_bool_var(f"{board.name(u)}>{board.name(v)}") for u in moves for v in moves[u]
    }
    arcs = [(number[u], number[v], move) for (u, v), move in made.items()]

    # An open tour becomes a circuit through a depot, which comes before its start and after its end.
    if not closed:
        depot = len(board)
        for square in board if start is None else [board.cell(start)]:
            arcs.append((depot, number[square], model.cp.new_bool_var(f"starts on {board.name(square)}")))
        for square in board:
            arcs.append((number[square], depot, model.cp.new_bool_var(f"ends on {board.name(square)}")))

    # The arcs form one circuit. A square's loop would let the circuit skip it, so every loop is false.
    model.cp.add_circuit([*arcs, *((index, index, False) for index in number.values())])

    # No move is made there and back. Tracking pairs of squares counts a tour and its reverse as one.
    joined = {(u, v): made[u, v] + made[v, u] for u, v in moves.edges}
    for times in joined.values():
        model.cp.add(times <= 1)
    model.track("joined", joined)
    return model


def with_the_builder(
    board: ck.Board | int, *, closed: bool = False, start: str | None = None
) -> ck.CircuitModel:
    """The short way, which also gives its answers as checked tours."""
    return ck.CircuitModel(ck.KnightTour(board, closed=closed, start=start))


if __name__ == "__main__":
    board = ck.Board.rectangle(5)
    model = knights_tour(board, start="a1")
    route = nx.Graph(pair for pair, times in model.solve().values["joined"].items() if times)
    print("a tour:", *map(board.name, nx.dfs_preorder_nodes(route, board.cell("a1"))))
    print("5x5 has", model.count(), "tours from a corner")
    print(with_the_builder(8, closed=True, start="a1").solve())
