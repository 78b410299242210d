"""The part of a garden that is shown, with the courtiers and the paths in it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from upsolve.canvas.excerpts import cropped, excerpt
from upsolve.gardener.model import Cell, Garden, Maze, Obstacle, OverfullLine, courtier_at, entrance
from upsolve.gardener.tracing import beam

BARE = "."  # a cell that has no hedge yet

_STRIP = 25  # A side of more cells than this is cropped, or folded into strips of this length.
_NARROW_STRIP = 12  # This many columns fit on a phone.
_THIN = 3  # A garden at most this many cells wide is folded, so that more of it shows.
_MOST_STRIPS = 4
_CLOSE_UP = 7  # A long side of a garden with no maze is cropped to about this many cells,
_LONG_SIDE = 10  # if it has more than this many.


class Segment(NamedTuple):
    """A stretch of a path. ``places`` has its cells, and one more place at either end."""

    courtiers: list[int]  # those of its ends that are in the window
    places: list[Cell]


class Window(NamedTuple):
    """The rows and columns of a garden that are shown."""

    garden: Garden
    rows: Sequence[int]
    columns: Sequence[int]

    @property
    def note(self) -> str:
        rows, columns = self.garden.rows, self.garden.columns
        return cropped(rows=(len(self.rows), rows), columns=(len(self.columns), columns))

    def strips(self, narrow: bool = False) -> list["Window"]:
        height, width = (len(self.rows), _NARROW_STRIP) if narrow else (_STRIP, _STRIP)
        return [
            Window(self.garden, self.rows[i : i + height], self.columns[j : j + width])
            for i in range(0, len(self.rows), height)
            for j in range(0, len(self.columns), width)
        ]

    def courtier(self, place: Cell) -> int | None:
        """Who stands at a place beside one of the window's cells, if it is outside the garden."""
        (row, column), rows, columns = place, self.garden.rows, self.garden.columns
        inside = 0 <= row < rows and 0 <= column < columns
        return None if inside else courtier_at(rows, columns, row, column)

    def sides(self) -> list[list[int | None]]:
        """The courtiers on the top, left, right and bottom, with None where it is cropped."""
        rows, columns = self.rows, self.columns
        return [
            [self.courtier((rows[0] - 1, column)) for column in columns],
            [self.courtier((row, columns[0] - 1)) for row in rows],
            [self.courtier((row, columns[-1] + 1)) for row in rows],
            [self.courtier((rows[-1] + 1, column)) for column in columns],
        ]

    def courtiers(self) -> set[int]:
        return {one for side in self.sides() for one in side if one is not None}

    def hedges(self, maze: Maze) -> list[str]:
        """The part of a maze that is in the window, which must have no gaps."""
        return [maze[row][self.columns[0] : self.columns[-1] + 1] for row in self.rows]

    def segments(self, hedges: Maze) -> Iterator[Segment]:
        """The parts of paths that run through the window, given the window's own hedges."""
        hedges = [row.replace(BARE, "/") for row in hedges]
        for start, end in enumerate(beam.trace(hedges)):
            if start < end:
                row, column, down, right = entrance(len(hedges), len(hedges[0]), start)
                inner = [(row - down, column - right), *beam.shine(hedges, start)]
                places = [(self.rows[0] + i, self.columns[0] + j) for i, j in inner]
                ends = self.courtier(places[0]), self.courtier(places[-1])
                yield Segment([courtier for courtier in ends if courtier is not None], places)


def near(garden: Garden, courtier: int = 0) -> Window:
    """A window with no gaps that includes a courtier's first cell."""
    row, column, _, _ = entrance(garden.rows, garden.columns, courtier)
    most = _STRIP * (_MOST_STRIPS if min(garden.rows, garden.columns) <= _THIN else 1)
    rows, columns = excerpt(garden.rows, [row], most), excerpt(garden.columns, [column], most)
    return Window(garden, rows, columns)


def round_obstacle(garden: Garden, obstacle: Obstacle, narrow: bool = False) -> Window:
    """The rows and columns of the overfull line, and of as many of the pairs at fault as fit."""
    courtiers = [courtier for pair in obstacle.pairs[:_STRIP] for courtier in pair]
    cells = [entrance(garden.rows, garden.columns, courtier) for courtier in courtiers]
    rows, columns = [cell[0] for cell in cells], [cell[1] for cell in cells]
    if isinstance(obstacle, OverfullLine):
        beside_line = [obstacle.line - 1, obstacle.line]
        (columns if obstacle.direction == "vertical" else rows)[:0] = beside_line
    most = _STRIP if garden.rows * garden.columns <= _STRIP**2 else _NARROW_STRIP

    def close_up(length: int, wanted: list[int], most: int) -> list[int]:
        enough = max(len(set(wanted)) + 2, _CLOSE_UP) if length > _LONG_SIDE else length
        return excerpt(length, wanted, min(enough, most))

    across = _NARROW_STRIP if narrow else most
    return Window(
        garden, close_up(garden.rows, rows, most), close_up(garden.columns, columns, across)
    )
