"""Tracing by connected components. It shares nothing with the beam, so each tests the other.

A cell's two diagonals cut it into four triangles. A triangle touches the one across its side of
the cell, and one of its two neighbours in the cell: the hedge parts it from the other.
"""

from upsolve.gardener.model import Maze

NORTH, EAST, SOUTH, WEST = range(4)
_TOUCHING = {"/": ((NORTH, WEST), (SOUTH, EAST)), "\\": ((NORTH, EAST), (SOUTH, WEST))}


def trace(maze: Maze) -> list[int]:
    """Whom each courtier reaches. Near O(RC) time, and O(RC) memory."""
    rows, columns = len(maze), len(maze[0])
    leader = list(range(4 * rows * columns))

    def component(row: int, column: int, side: int) -> int:
        triangle = 4 * (row * columns + column) + side
        while leader[triangle] != triangle:
            leader[triangle] = leader[leader[triangle]]
            triangle = leader[triangle]
        return triangle

    for row, hedges in enumerate(maze):
        for column, hedge in enumerate(hedges):
            if row:
                leader[component(row, column, NORTH)] = component(row - 1, column, SOUTH)
            if column:
                leader[component(row, column, WEST)] = component(row, column - 1, EAST)
            for one, other in _TOUCHING[hedge]:
                leader[component(row, column, other)] = component(row, column, one)

    edge = [
        *(component(0, column, NORTH) for column in range(columns)),
        *(component(row, columns - 1, EAST) for row in range(rows)),
        *(component(rows - 1, column, SOUTH) for column in reversed(range(columns))),
        *(component(row, 0, WEST) for row in reversed(range(rows))),
    ]
    partners = [0] * len(edge)
    first_in: dict[int, int] = {}
    for courtier, path in enumerate(edge):
        partner = first_in.setdefault(path, courtier)
        partners[courtier], partners[partner] = partner, courtier
    return partners
