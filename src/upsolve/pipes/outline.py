"""What the fast method needs of a large board, gathered in one pass over blocks of its rows.

A route lies in the row or the column of its first end. So when a letter first appears, its row is
kept if its partner is there too, and otherwise its column is kept from there down. That is at most
52 lines of the board, and never more than the board itself.
"""

from collections.abc import Iterator
from itertools import islice

from upsolve.pipes.board import Block, Board, Cell, Ends, add_ends


class Outline(Board):
    """A board with no ``cells``. It can be solved by the fast method, but not drawn or written."""

    _rows: dict[int, bytes]
    _columns: dict[int, tuple[int, bytearray]]  # the first row that is kept, and the cells from it

    def __init__(self, width: int, blocks: Iterator[Block]) -> None:
        """Each block must hold whole rows."""
        ends: Ends = {}
        self.__dict__.update(width=width, _ends=ends, _rows={}, _columns={})
        for block in blocks:
            (start, cells, _), known = block, len(ends)
            add_ends(ends, width, block, rest=blocks)
            for (row, column), *partner in islice(ends.values(), known, None):
                if not partner or partner[0][0] != row:
                    self._columns.setdefault(column, (start // width, bytearray()))
                elif row not in self._rows:
                    first = row * width - start
                    self._rows[row] = bytes(memoryview(cells)[first : first + width])
            for column, (_, kept) in self._columns.items():
                kept += cells[column::width]

    def __repr__(self) -> str:
        return f"<Outline of a board with {len(self._ends)} letters>"

    def _between(self, start: Cell, end: Cell) -> bytes:
        (top, left), (bottom, right) = start, end
        if top == bottom:
            return self._rows[top][left + 1 : right]
        first, cells = self._columns[left]
        return bytes(memoryview(cells)[top + 1 - first : bottom - first])
