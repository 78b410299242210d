r"""The closed form: a maze whose paths are the contour lines of the courtiers' nesting depths.

Each cell faces four courtiers, one on each side of the garden. A courtier bids its depth less
the number of cells in between, and the cell takes the hedge of the highest bidder: "\" when
bid + row + column is odd, which comes to the same for every cell that one courtier faces.
docs/gardener.md proves that this joins every pair.

Along a row, the left courtier's bid falls by 1 a cell and the right one's rises by 1, while the
bids from the top and the bottom change by at most 1. So the left courtier wins a prefix of the
row, the right one a suffix, and bisection finds both. Down a column, the lead passes from the top
to the bottom once, so what lies between is a slice of one row that is kept up to date.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import add, sub

from upsolve.core.wording import brief_repr

Depths = tuple[int, ...]

_HEDGES = b"/\\"  # by parity
_FLIP = _HEDGES[0] ^ _HEDGES[1]
_CHUNK_BYTES = 1 << 16
_THIN = 32  # columns: up to this many, a tall maze is made column by column


@dataclass(frozen=True)
class StreamedMaze:
    r"""A maze that makes its rows on demand, in O(R+C) memory and interpreted steps.

    It holds the courtiers' depths: by column for ``top`` and ``bottom``, by row for the others.

    >>> print(*StreamedMaze(top=(1, 2), bottom=(1, 1), left=(1,), right=(2,)))
    \\
    """

    top: Depths
    bottom: Depths
    left: Depths
    right: Depths

    __repr__ = brief_repr

    def __iter__(self) -> Iterator[str]:
        for chunk in self.chunks():
            yield from chunk.decode().splitlines()

    def chunks(self) -> Iterable[bytes]:
        """The maze as ASCII text, a whole number of lines at a time."""
        rows, columns = len(self.left), len(self.top)
        if columns > _THIN or columns >= rows:
            return _text(self.top, self.bottom, self.left, self.right)
        # The rule is symmetric in rows and columns, and transposing changes neither hedge.
        transposed = b"".join(_text(self.left, self.right, self.top, self.bottom))
        text = bytearray(b"\n") * (rows * (columns + 1))
        for column, hedges in enumerate(transposed.splitlines()):
            text[column :: columns + 1] = hedges
        return [bytes(text)]


def _text(top: Depths, bottom: Depths, left: Depths, right: Depths) -> Iterator[bytes]:
    rows, columns = len(left), len(top)
    # Each of these four never decreases.
    top_plus = list(map(add, top, range(columns)))
    bottom_plus = list(map(add, bottom, range(columns)))
    top_minus = list(map(sub, range(columns), top))
    bottom_minus = list(map(sub, range(columns), bottom))

    middle = bytearray([_HEDGES[bid & 1] for bid in top_plus])
    # The bottom takes a column over at row (lead + rows) / 2. If that is not a whole number,
    # the two bids tie on the way, so the hedge stays as it is.
    flips: defaultdict[int, list[int]] = defaultdict(list)
    for column, lead in enumerate(map(sub, top, bottom)):
        if not (lead + rows) & 1:
            flips[(lead + rows) // 2].append(column)

    runs = memoryview(b"/" * columns + b"\n"), memoryview(b"\\" * columns + b"\n")
    pieces: list[memoryview | bytearray] = []
    rows_per_chunk = _CHUNK_BYTES // columns + 1
    for above in range(rows):
        below = rows - 1 - above
        for column in flips.pop(above, ()):
            middle[column] ^= _FLIP
        # The bids for this row's first cell. Further on, `west` falls and `east` rises.
        west, east = left[above], right[above] - columns + 1
        start = bisect_right(top_plus, west + above)
        start = bisect_right(bottom_plus, west + below, 0, start)
        end = bisect_left(top_minus, -east - above)
        end = bisect_left(bottom_minus, -east - below, end)
        if end < start:  # the two runs overlap, and meet where their bids do
            meet = (west - east) // 2 + 1
            start = end = end if meet < end else start if meet > start else meet
        first, last = runs[(west + above) & 1], runs[(east + above) & 1]
        pieces += first[:start], middle[start:end], last[end:]
        if not below % rows_per_chunk:
            yield b"".join(pieces)
            pieces.clear()
