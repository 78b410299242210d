"""Its list of hedges has 16 cells, which is enough for the small set alone."""

from __future__ import annotations


def solve(rows: int, columns: int, order: list[int]) -> list[str]:
    # For each courtier: the row and column where they stand, and their step into the garden.
    gates = (
        [(-1, column, 1, 0) for column in range(columns)]
        + [(row, columns, 0, -1) for row in range(rows)]
        + [(rows, column, -1, 0) for column in reversed(range(columns))]
        + [(row, -1, 0, 1) for row in reversed(range(rows))]
    )
    ring = len(gates)
    pairs = zip(order[::2], order[1::2])
    arcs = [min(((b - a) % ring, a, b), ((a - b) % ring, b, a)) for a, b in pairs]
    hedges = [""] * 16
    for _, start, goal in sorted(arcs):
        row, column, down, right = gates[start]
        row, column = row + down, column + right
        while 0 <= row < rows and 0 <= column < columns:
            cell = row * columns + column
            hedge = hedges[cell] = hedges[cell] or ("\\" if down else "/")
            down, right = (-right, -down) if hedge == "/" else (right, down)
            row, column = row + down, column + right
        if (row, column) != gates[goal][:2]:
            return ["IMPOSSIBLE"]
    return ["".join(hedges[r * columns + c] or "/" for c in range(columns)) for r in range(rows)]


def main() -> None:
    for case in range(1, int(input()) + 1):
        rows, columns = map(int, input().split())
        order = [int(word) - 1 for word in input().split()]
        print(f"Case #{case}:", *solve(rows, columns, order), sep="\n")


if __name__ == "__main__":
    main()
