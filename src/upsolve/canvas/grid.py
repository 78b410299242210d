"""Square cells on a panel, for some of a case's rows and columns."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Self

from upsolve.canvas.excerpts import gaps
from upsolve.canvas.panel import TALL, Panel, Pen, Point, text_width

Cell = tuple[int, int]  # a row and a column of the case, not of the picture

_SMALLEST, _LARGEST = 11, 64  # a cell's side


class Grid:
    """Places cells on a panel. ``rows`` and ``columns`` list those to show, in order."""

    def __init__(
        self, rows: Sequence[int], columns: Sequence[int], corner: Point, side: float
    ) -> None:
        self.rows, self.columns, self.side = rows, columns, side
        self.left, self.top = corner
        self.right, self.bottom = self.left + side * len(columns), self.top + side * len(rows)
        self._y = {row: self.top + side * (place + 0.5) for place, row in enumerate(rows)}
        self._x = {column: self.left + side * (place + 0.5) for place, column in enumerate(columns)}

    @classmethod
    def numbered(cls, panel: Panel, rows: Sequence[int], columns: Sequence[int]) -> Self:
        """A grid that fills a panel, with numbers from 1 down its left side and along its top."""
        left, widest = text_width(max(rows) + 1, 10) + 8, text_width(max(columns) + 1, 10)
        side = min((panel.width - left - 2) / len(columns), (TALL - 18) / len(rows), _LARGEST)
        side = max(side, _SMALLEST)
        size = min(10, 0.72 * side)
        turned = widest * size / 10 > side - 3
        grid = cls(rows, columns, (left, widest + 8 if turned else 18), side)
        for row, y in grid._y.items():
            panel.text((left - 5, y), row + 1, "muted", size, "end")
        for column, x in grid._x.items():
            if turned:
                panel.text((x, grid.top - 5), column + 1, "muted", size, "start", turned=True)
            else:
                panel.text((x, grid.top - 9), column + 1, "muted", size)
        return grid

    def __contains__(self, cell: Cell) -> bool:
        return cell[0] in self._y and cell[1] in self._x

    def __iter__(self) -> Iterator[Cell]:
        return product(self.rows, self.columns)

    def at(self, cell: Cell, down: float = 0, right: float = 0) -> Point:
        """A cell's centre, or a point so many cells away from it."""
        return self._x[cell[1]] + right * self.side, self._y[cell[0]] + down * self.side

    def rule(self, pen: Pen) -> None:
        """Draw the lines between and round the cells."""
        lines = self._lines(range(len(self.rows) + 1), range(len(self.columns) + 1))
        pen.lines(lines, "rule")

    def tear(self, pen: Pen) -> None:
        """Draw a dashed line wherever rows or columns are left out."""
        lines = self._lines(gaps(self.rows), gaps(self.columns))
        pen.lines(lines, "paper", 3)
        pen.lines(lines, "muted", dashed=True)

    def _lines(self, across: Sequence[int], down: Sequence[int]) -> list[list[Point]]:
        ys = [self.top + place * self.side for place in across]
        xs = [self.left + place * self.side for place in down]
        horizontal = [[(self.left, y), (self.right, y)] for y in ys]
        return horizontal + [[(x, self.top), (x, self.bottom)] for x in xs]
