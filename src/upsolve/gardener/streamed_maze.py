r"""The fast method's maze, which makes its rows as they are needed. solving/solver.py derives it.

Cell (i, j) is "\" when M + i + j is odd, where M is the largest of four terms:

    top[j] - i,    bottom[j] - (R-1-i),    left[i] - j,    right[i] - (C-1-j).

Each term comes from one courtier, and gives the same hedge to every cell in which it is largest.
Along a row, the left term falls by 1 a cell, the right one rises by 1, and the other two change
by at most 1. So a row is a run of the left courtier's hedge, a middle part, and a run of the right
courtier's hedge, and bisection finds where they meet. Down a column, the bottom term overtakes the
top one just once, so the middle part is a slice of one working row that seldom changes.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import add, sub
from typing import Any

from upsolve.core.wording import brief_repr

Depths = tuple[int, ...]

_HEDGES = b"/\\"  # for an even and an odd M + i + j
_EVEN, _ODD = _HEDGES * 128, _HEDGES[::-1] * 128  # by a parity, in an even and an odd column
_FLIP = _HEDGES[0] ^ _HEDGES[1]
_CHUNK_CELLS = 1 << 16
_BLOCK_CELLS, _BLOCK_ROWS = 1 << 22, 2048  # the most that indexing makes and keeps at a time
_FEW_CELLS = 40  # Up to here, the formula itself is quicker than preparing to make rows.
_BISECTED = 64  # Bisecting for one row costs about as much as listing this many columns.
_THIN = 32  # A tall maze with at most this many columns is quicker to make column by column.


@dataclass(frozen=True, init=False)
class StreamedMaze(Sequence[str]):
    """A maze's rows, from the courtiers' depths. All of them take O(R+C) steps and memory."""

    top: Depths
    bottom: Depths
    left: Depths
    right: Depths

    __repr__ = brief_repr

    def __init__(self, top: Depths, bottom: Depths, left: Depths, right: Depths) -> None:
        self.__dict__.update(top=top, bottom=bottom, left=left, right=right)

    def __len__(self) -> int:
        return len(self.left)

    def __iter__(self) -> Iterator[str]:
        for chunk in self.chunks():
            yield from chunk.decode().splitlines()

    def __getitem__(self, index: Any) -> Any:
        every = range(len(self))
        if isinstance(index, slice):
            return tuple(map(self.__getitem__, every[index]))
        # Starting in mid-maze takes O(C) steps, so a block of rows is made and the last one kept.
        row, height = every[index], min(_BLOCK_CELLS // len(self.top) + 1, _BLOCK_ROWS)
        rows, block = vars(self).get("_block", ((), ()))
        if row not in rows:
            rows = every[row - row % height :][:height]
            text = b"".join(_text(self.top, self.bottom, self.left, self.right, rows))
            block = text.decode().splitlines()
            vars(self)["_block"] = rows, block
        return block[row % height]

    def chunks(self) -> Iterable[bytes]:
        """The maze as ASCII text, a whole number of lines at a time."""
        rows, columns = len(self.left), len(self.top)
        if rows * columns <= _FEW_CELLS:
            return [_cell_by_cell(self.top, self.bottom, self.left, self.right)]
        if columns > _THIN or columns >= rows:
            return _text(self.top, self.bottom, self.left, self.right, range(rows))
        # The formula is symmetric in rows and columns, and transposing changes neither hedge.
        transposed = b"".join(_text(self.left, self.right, self.top, self.bottom, range(columns)))
        text = bytearray(b"\n") * (rows * (columns + 1))
        for column, hedges in enumerate(transposed.splitlines()):
            text[column :: columns + 1] = hedges
        return [bytes(text)]


def _cell_by_cell(top: Depths, bottom: Depths, left: Depths, right: Depths) -> bytes:
    """The whole maze, straight from the formula."""
    text, below, columns = bytearray(), len(left), range(len(top))
    for row, west in enumerate(left):
        below -= 1
        east = right[row] - columns[-1]
        for column in columns:  # These tests are twice as fast as one call of max().
            height = top[column] - row
            if bottom[column] - below > height:
                height = bottom[column] - below
            if west - column > height:
                height = west - column
            if east + column > height:
                height = east + column
            text.append(_HEDGES[(height + row + column) & 1])
        text += b"\n"
    return bytes(text)


def _text(top: Depths, bottom: Depths, left: Depths, right: Depths, span: range) -> Iterator[bytes]:
    """The lines of the consecutive rows in ``span``, joined into chunks."""
    rows, columns = len(left), len(top)
    # Neighbours' depths differ by at most 1, so these four are sorted and can be bisected.
    combine = _Combined if len(span) * _BISECTED < columns else _combined
    top_plus, bottom_plus = combine(add, top), combine(add, bottom)
    top_minus, bottom_minus = combine(sub, top), combine(sub, bottom)

    # The working row starts with the top's hedges, and a column flips where the bottom overtakes.
    # If lead + rows is odd, the two terms tie on the way, so both give the same hedge.
    middle = bytearray([depth & 1 for depth in top])
    middle[::2], middle[1::2] = middle[::2].translate(_EVEN), middle[1::2].translate(_ODD)
    first, last = span[0], span[-1]
    flips: defaultdict[int, list[int]] = defaultdict(list)
    most = 2 * last - rows
    for column, lead in enumerate(map(sub, top, bottom)):
        if lead <= most and not (lead + rows) & 1:
            row = (lead + rows) // 2
            flips[row if row > first else first].append(column)

    runs = memoryview(b"/" * columns + b"\n"), memoryview(b"\\" * columns + b"\n")
    pieces: list[memoryview | bytearray] = []
    rows_per_chunk = _CHUNK_CELLS // columns + 1
    for row in span:
        below = rows - 1 - row
        for column in flips.pop(row, ()):
            middle[column] ^= _FLIP
        west, east = left[row], right[row] - columns + 1  # the left and right terms in column 0
        start = bisect_right(bottom_plus, west + below, 0, bisect_right(top_plus, west + row))
        end = bisect_left(bottom_minus, -east - below, bisect_left(top_minus, -east - row))
        if end < start:  # The two runs overlap, so they meet where the right term overtakes.
            meet = (west - east) // 2 + 1
            start = end = end if meet < end else start if meet > start else meet
        pieces += runs[(west + row) & 1][:start], middle[start:end], runs[(east + row) & 1][end:]
        if not (last - row) % rows_per_chunk:
            yield b"".join(pieces)
            pieces.clear()


def _combined(operation: Callable[[int, int], int], depths: Depths) -> list[int]:
    """Each column's number, plus or minus its depth."""
    return list(map(operation, range(len(depths)), depths))


class _Combined:
    """The same as ``_combined``, but worked out only where it is read. This suits a few rows."""

    def __init__(self, operation: Callable[[int, int], int], depths: Depths) -> None:
        self._operation, self._depths = operation, depths

    def __len__(self) -> int:
        return len(self._depths)

    def __getitem__(self, column: int) -> int:
        return self._operation(column, self._depths[column])
