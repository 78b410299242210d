"""Where a window's cells and courtiers go on a panel."""

from upsolve.canvas.grid import Grid
from upsolve.canvas.panel import FULL, HALF, TALL, Anchor, Panel, Pen, Point, text_width
from upsolve.gardener.model import Cell, entrance
from upsolve.gardener.teaching.windows import Window

_SMALLEST, _LARGEST = 22, 64  # a cell's side, in pixels
_TOKEN_DIGITS = 3  # A longer number does not fit on a round token.


class Layout:
    """A new panel, with an empty grid for each of the window's strips.

    A ``narrow`` one fits a phone: its strips are short, and lie one below the other.
    """

    def __init__(self, window: Window, title: str, note: str, narrow: bool = False) -> None:
        strips, last = window.strips(narrow), len(window.garden.partners)
        rows, columns = len(strips[0].rows), len(strips[0].columns)
        self._tokens = len(str(last)) <= _TOKEN_DIGITS
        margin = 30 if self._tokens else text_width(last, 10) + 8
        fits = len(strips) == 1 and columns * (_SMALLEST + 2) + 2 * margin <= HALF
        width = HALF if narrow or fits else FULL
        side = max((TALL - 2 * margin) / rows, _SMALLEST)
        self.side = min(side, (width - 2 * margin) / columns, _LARGEST)
        folded = "Each strip goes on where the last one ends." if len(strips) > 1 else ""
        self.window, self.panel = window, Panel(title, f"{note} {folded} {window.note}", width)
        self.grids = []
        for number, strip in enumerate(strips):
            x, y = (width - columns * self.side) / 2, margin
            if len(window.rows) > rows:
                x += (number - (len(strips) - 1) / 2) * width / len(strips)
            else:
                y += number * (rows * self.side + 2 * margin + 8)
            self.grids.append(Grid(strip.rows, strip.columns, (x, y), self.side))
            self.grids[-1].rule(self.panel)

    def grid(self, cell: Cell) -> Grid:
        return next(grid for grid in self.grids if cell in grid)

    def gate(self, courtier: int, depth: float = 0) -> Point:
        """Where a courtier enters the garden, or the point ``depth`` cells further in."""
        row, column, down, right = self._entrance(courtier)
        cell = row, column
        return self.grid(cell).at(cell, down * (depth - 0.5), right * (depth - 0.5))

    def courtier(self, pen: Pen, courtier: int, ink: str = "", plain: bool = False) -> None:
        """Draw a courtier's number, on a token unless it is ``plain`` or too long."""
        radius = min(0.45 * self.side, 13)
        centre = self.gate(courtier, -radius / self.side)
        if self._tokens and plain:
            pen.text(centre, courtier + 1, ink, 10)
        elif self._tokens:
            pen.token(centre, radius, courtier + 1, ink)
        else:
            _, _, down, right = self._entrance(courtier)
            at, style = self.gate(courtier, -5 / self.side), ink if plain else f"strong {ink}"
            anchor: Anchor = "start" if down > 0 or right < 0 else "end"
            pen.text(at, courtier + 1, style, 10, anchor, turned=bool(down))

    def _entrance(self, courtier: int) -> tuple[int, int, int, int]:
        return entrance(self.window.garden.rows, self.window.garden.columns, courtier)
