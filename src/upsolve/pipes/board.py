"""A board of Hey Gamers, held as one byte string so that rows and columns are slices of it."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Self

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import unexpected
from upsolve.core.tables import table_rows
from upsolve.core.wording import abridge, plural

MAX_CELLS = 200_000_000
PIPES = b"-|"

Cell = tuple[int, int]  # row, column

_CHUNK = 1 << 16  # This many cells are searched at once, because they fit in the processor's cache.


class CellError(InputError):
    """A fault in one row, which a file's reader can trace back to its line."""

    def __init__(self, cause: str, row: int = 0) -> None:
        super().__init__(cause)
        self.row = row


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """Equal rows of ``-``, ``|`` and ASCII letters, each letter at most twice. R*C <= 2*10^8.

    A row is a string or a list of cells. A NumPy array or a DataFrame is read by its values.

    >>> board = Board(["A|A", "-b-"])
    >>> board.ends["A"], board.lone_letters
    (((0, 0), (0, 2)), ('b',))
    """

    width: int
    cells: bytes  # row after row
    _ends: dict[str, tuple[Cell, ...]] = field(compare=False)

    def __init__(self, rows: Iterable[str | Iterable[str]]) -> None:
        table = table_rows(rows)
        if isinstance(table, str) or not isinstance(table, Iterable):
            raise InputError(f"a board takes a list of rows, not {type(rows).__name__}")
        lines = list(map(_row_text, table))
        width = len(lines[0]) if lines else 0
        require_size(len(lines), width)
        self._fill(width, b"".join(encode_row(row, i, width) for i, row in enumerate(lines)))

    @classmethod
    def _from_cells(cls, width: int, cells: bytes) -> Self:
        """A board from its cells, row after row. The caller has already checked its shape."""
        board = cls.__new__(cls)
        board._fill(width, cells)
        return board

    def _fill(self, width: int, cells: bytes) -> None:
        vars(self).update(width=width, cells=cells, _ends=_find_ends(width, cells))

    def __repr__(self) -> str:
        small = len(self.cells) <= 1000
        return f"Board({list(self.rows)})" if small else f"<Board {self.height}x{self.width}>"

    def __getitem__(self, cell: Cell) -> str:
        row, column = map(operator.index, cell)  # NumPy's small integers would overflow below.
        if not (0 <= row < self.height and 0 <= column < self.width):
            raise IndexError(f"({abridge(row)}, {abridge(column)}) is not on the board")
        return chr(self.cells[row * self.width + column])

    @property
    def height(self) -> int:
        return len(self.cells) // self.width

    @property
    def rows(self) -> tuple[str, ...]:
        starts = range(0, len(self.cells), self.width)
        return tuple(self.cells[start : start + self.width].decode() for start in starts)

    @property
    def ends(self) -> Mapping[str, tuple[Cell, ...]]:
        """Where each letter stands, in reading order."""
        return MappingProxyType(self._ends)

    @property
    def lone_letters(self) -> tuple[str, ...]:
        """Letters with no partner. They need no route, but they block other routes."""
        return tuple(letter for letter, ends in self._ends.items() if len(ends) == 1)


def place(cell: Cell) -> str:
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


def require_size(height: int, width: int) -> None:
    if height < 1 or width < 1:
        raise InputError(f"R and C must be at least 1, not {abridge(height)} and {abridge(width)}")
    if height * width > MAX_CELLS:
        size = f"{abridge(height)}x{abridge(width)}"
        raise LimitError(f"the board is {size}, past the limit of {MAX_CELLS} cells")


def _row_text(row: Any) -> str:
    cells = row.tolist() if hasattr(row, "tolist") else row
    if isinstance(cells, str):
        return cells
    strings = isinstance(cells, list | tuple) and all(isinstance(cell, str) for cell in cells)
    # A table with one column may hold a whole row in each entry.
    if strings and (len(cells) == 1 or all(len(cell) == 1 for cell in cells)):
        return "".join(cells)
    raise InputError("a board's rows must be strings, or lists of single characters")


def encode_row(row: str, index: int, width: int) -> bytes:
    """A row as bytes. Wrong ASCII characters are caught later, by the search for letters."""
    if len(row) == width and row.isascii():
        return row.encode()
    for column, cell in enumerate(row[: width + 1]):
        if not cell.isascii() or not (cell.isalpha() or cell in "-|"):
            raise _stray(cell, (index, column))
    raise InputError(f"row {index + 1} has {plural(len(row), 'cell')}, not {width}")


def _find_ends(width: int, cells: bytes) -> dict[str, tuple[Cell, ...]]:
    ends: dict[str, tuple[Cell, ...]] = {}
    for position in _not_pipes(cells):
        letter, cell = chr(cells[position]), divmod(position, width)
        if not letter.isalpha():
            raise _stray(letter, cell)
        ends[letter] = (*ends.get(letter, ()), cell)
        if len(ends[letter]) > 2:
            raise CellError(
                f"the letter {letter} appears {cells.count(ord(letter))} times (the third at "
                f"{place(cell)}), so its pairs are ambiguous; a letter may appear only twice",
                cell[0],
            )
    return ends


def _not_pipes(cells: bytes) -> Iterator[int]:
    """The positions that hold no pipe. Delete a chunk's pipes, then find the few cells left."""
    for start in range(0, len(cells), _CHUNK):
        position = start - 1
        for code in cells[start : start + _CHUNK].translate(None, PIPES):
            position = cells.find(code, position + 1)
            yield position


def _stray(character: str, cell: Cell) -> CellError:
    expected = f"'-', '|' or a letter at {place(cell)}"
    return CellError(unexpected(character, expected).cause, cell[0])
