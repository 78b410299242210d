"""Tracing by following each path cell by cell, as a beam of light passes between mirrors."""

from collections import deque
from collections.abc import Iterator

from upsolve.gardener.model import Cell, Maze, courtier_at, entrance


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
    """Whom each courtier reaches. It takes at most 2RC steps, since a cell holds two turns."""
    partners = [-1] * (2 * (len(maze) + len(maze[0])))
    for courtier in range(len(partners)):
        if partners[courtier] < 0:
            partners[courtier] = partner = reach(maze, courtier)
            partners[partner] = courtier
    return partners
