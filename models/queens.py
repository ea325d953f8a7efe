"""The n queens.

Put n queens on an n by n board so that no two share a row, a column or a diagonal.

This is the model that `ck.QueensModel(ck.Queens(n))` builds, written out from nothing.
"""

import cpknight as ck


def queens(n: int) -> ck.Model:
    model = ck.Model()

    # Each row has one queen, and columns[row] is where she stands.
    columns = [model.cp.new_int_var(0, n - 1, f"column {row}") for row in range(n)]
    model.track("columns", columns)

    # No two queens share a column.
    model.cp.add_all_different(columns)

    # No two queens share a rising or a falling diagonal.
    model.cp.add_all_different(column + row for row, column in enumerate(columns))
    model.cp.add_all_different(column - row for row, column in enumerate(columns))
    return model


if __name__ == "__main__":
    model = queens(8)
    for chosen in model.solve().values["columns"]:
        print(*("Q" if column == chosen else "." for column in range(8)))
    print("8 queens have", model.count(), "placements")
