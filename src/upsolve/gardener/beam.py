"""Tracing by a beam of light, and where each courtier stands."""

from collections import deque
from collections.abc import Iterator

from upsolve.gardener.model import Cell, Maze


def entrance(rows: int, columns: int, courtier: int) -> tuple[int, int, int, int]:
    """The row and column of a courtier's first cell, then the step down and right into it."""
    if courtier < columns:
        return 0, courtier, 1, 0
    if courtier < columns + rows:
        return courtier - columns, columns - 1, 0, -1
    if courtier < 2 * columns + rows:
        return rows - 1, 2 * columns + rows - 1 - courtier, -1, 0
    return 2 * (columns + rows) - 1 - courtier, 0, 0, 1


def courtier_at(rows: int, columns: int, row: int, column: int) -> int:
    """The courtier who stands at a place just outside the garden."""
    if row < 0:
        return column
    if column == columns:
        return columns + row
    if row == rows:
        return 2 * columns + rows - 1 - column
    return 2 * (columns + rows) - 1 - row


def shine(maze: Maze, courtier: int) -> Iterator[Cell]:
    """The cells that a beam from a courtier passes, and last the place where it comes out."""
    rows, columns = len(maze), len(maze[0])
    row, column, down, right = entrance(rows, columns, courtier)
    while 0 <= row < rows and 0 <= column < columns:
        yield row, column
        down, right = (-right, -down) if maze[row][column] == "/" else (right, down)
        row += down
        column += right
    yield row, column


def reach(maze: Maze, courtier: int) -> int:
    """The courtier at the other end of a path."""
    row, column = deque(shine(maze, courtier), maxlen=1)[0]
    return courtier_at(len(maze), len(maze[0]), row, column)


def trace(maze: Maze) -> list[int]:
    """Whom each courtier reaches. A step for each cell of each path: at most 2RC."""
    partners = [-1] * (2 * (len(maze) + len(maze[0])))
    for courtier in range(len(partners)):
        if partners[courtier] < 0:
            partners[courtier] = partner = reach(maze, courtier)
            partners[partner] = courtier
    return partners
