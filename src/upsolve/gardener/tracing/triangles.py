"""Tracing by connected components. It shares nothing with the beam, so each tests the other.

A cell's two diagonals cut it into four triangles. A triangle touches the one across its side of
the cell, and one of its two neighbours in the cell: the hedge parts it from the other.
"""

from upsolve.gardener.model import Maze

NORTH, EAST, SOUTH, WEST = range(4)
_TOUCHING = {"/": ((NORTH, WEST), (SOUTH, EAST)), "\\": ((NORTH, EAST), (SOUTH, WEST))}


def trace(maze: Maze) -> list[int]:
    """Whom each courtier reaches. It takes nearly linear time and O(RC) memory."""
    rows, columns = len(maze), len(maze[0])
    parent = list(range(4 * rows * columns))  # a union-find forest of the triangles

    def find(row: int, column: int, side: int) -> int:
        triangle = 4 * (row * columns + column) + side
        while parent[triangle] != triangle:
            parent[triangle] = parent[parent[triangle]]
            triangle = parent[triangle]
        return triangle

    for row, hedges in enumerate(maze):
        for column, hedge in enumerate(hedges):
            if row:
                parent[find(row, column, NORTH)] = find(row - 1, column, SOUTH)
            if column:
                parent[find(row, column, WEST)] = find(row, column - 1, EAST)
            for one, other in _TOUCHING[hedge]:
                parent[find(row, column, other)] = find(row, column, one)

    edge = [
        *(find(0, column, NORTH) for column in range(columns)),
        *(find(row, columns - 1, EAST) for row in range(rows)),
        *(find(rows - 1, column, SOUTH) for column in reversed(range(columns))),
        *(find(row, 0, WEST) for row in reversed(range(rows))),
    ]
    partners = [0] * len(edge)
    first_on: dict[int, int] = {}
    for courtier, path in enumerate(edge):
        partner = first_on.setdefault(path, courtier)
        partners[courtier], partners[partner] = partner, courtier
    return partners
