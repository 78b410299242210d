"""The part of a garden that is shown, with the courtiers and the paths in it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from upsolve.canvas.excerpts import cropped, excerpt
from upsolve.gardener import beam
from upsolve.gardener.model import Cell, Garden, Obstacle, OverfullLine

_STRIP = 25  # cells: the longest side that is shown unbroken
_THIN = 3  # cells: a garden no wider than this is folded into strips, so that more of it shows
_MOST_STRIPS = 4
_GLIMPSE = 11  # cells a side, of a large garden that has no maze


class Strand(NamedTuple):
    """A stretch of a path. ``places`` has its cells, and one more place at either end."""

    courtiers: list[int]  # those of its ends that are in the window
    places: list[Cell]


class Window(NamedTuple):
    garden: Garden
    rows: Sequence[int]
    columns: Sequence[int]

    @property
    def note(self) -> str:
        rows, columns = self.garden.rows, self.garden.columns
        return cropped(rows=(len(self.rows), rows), columns=(len(self.columns), columns))

    def strips(self) -> list["Window"]:
        return [
            Window(self.garden, self.rows[i : i + _STRIP], self.columns[j : j + _STRIP])
            for i in range(0, len(self.rows), _STRIP)
            for j in range(0, len(self.columns), _STRIP)
        ]

    def courtier(self, place: Cell) -> int | None:
        """Who stands at a place beside one of the window's cells, if it is outside the garden."""
        (row, column), rows, columns = place, self.garden.rows, self.garden.columns
        inside = 0 <= row < rows and 0 <= column < columns
        return None if inside else beam.courtier_at(rows, columns, row, column)

    def sides(self) -> list[list[int | None]]:
        """The courtiers on the top, left, right and bottom, with None along a cut."""
        rows, columns = self.rows, self.columns
        return [
            [self.courtier((rows[0] - 1, column)) for column in columns],
            [self.courtier((row, columns[0] - 1)) for row in rows],
            [self.courtier((row, columns[-1] + 1)) for row in rows],
            [self.courtier((rows[-1] + 1, column)) for column in columns],
        ]

    def hedges(self, maze: Iterable[str]) -> list[str]:
        """The window's share of a maze. This and ``strands`` need a window with no gaps."""
        rows = islice(maze, self.rows[0], self.rows[-1] + 1)
        return [row[self.columns[0] : self.columns[-1] + 1] for row in rows]

    def strands(self, hedges: Sequence[str]) -> Iterator[Strand]:
        for start, end in enumerate(beam.trace(hedges)):
            if start < end:
                row, column, down, right = beam.entrance(len(hedges), len(hedges[0]), start)
                inner = [(row - down, column - right), *beam.shine(hedges, start)]
                places = [(self.rows[0] + i, self.columns[0] + j) for i, j in inner]
                ends = self.courtier(places[0]), self.courtier(places[-1])
                yield Strand([courtier for courtier in ends if courtier is not None], places)


def near(garden: Garden, courtier: int = 0) -> Window:
    """An unbroken window with a courtier on its edge."""
    row, column, _, _ = beam.entrance(garden.rows, garden.columns, courtier)
    most = _STRIP * (_MOST_STRIPS if min(garden.rows, garden.columns) <= _THIN else 1)
    return Window(
        garden, excerpt(garden.rows, [row], most), excerpt(garden.columns, [column], most)
    )


def round_obstacle(garden: Garden, obstacle: Obstacle) -> Window:
    """The rows and columns of the overfull line, and of as many of the pairs at fault as fit."""
    courtiers = [courtier for pair in obstacle.pairs[:_STRIP] for courtier in pair]
    cells = [beam.entrance(garden.rows, garden.columns, courtier) for courtier in courtiers]
    rows, columns = [cell[0] for cell in cells], [cell[1] for cell in cells]
    if isinstance(obstacle, OverfullLine):
        beside_line = [obstacle.line - 1, obstacle.line]
        (columns if obstacle.direction == "vertical" else rows)[:0] = beside_line
    most = _STRIP if garden.rows * garden.columns <= _STRIP**2 else _GLIMPSE
    return Window(garden, excerpt(garden.rows, rows, most), excerpt(garden.columns, columns, most))
