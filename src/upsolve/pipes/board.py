"""A board of Hey Gamers, held as one byte string so that rows and columns are slices of it."""

import operator
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Self

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import unexpected
from upsolve.core.tables import table_rows, tidy_rows
from upsolve.core.wording import abridge, brief, plural
from upsolve.pipes.scanning import not_pipes

MAX_CELLS = 200_000_000

Cell = tuple[int, int]  # row, column
Ends = dict[str, tuple[Cell, ...]]  # where each letter stands, in reading order
# Some consecutive cells: the position of the first, the cells, and those that are not pipes.
Block = tuple[int, bytearray, bytearray]

CELLS_AT_ONCE = 1 << 18  # This many fit in the processor's cache.


class CellError(InputError):
    """A fault in one row, which a file's reader can trace back to its line."""

    def __init__(self, cause: str, row: int = 0) -> None:
        super().__init__(cause)
        self.row = row


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """Equal rows of ``-``, ``|`` and ASCII letters, each letter at most twice. R*C <= 2*10^8.

    A row is a string or a list of cells. A NumPy array or a DataFrame is read by its values.
    Rows from ``csv.reader`` may be blank, and may start with a header that no board could have.

    >>> board = Board(["A|A", "-b-"])
    >>> board.ends["A"], board.lone_letters
    (((0, 0), (0, 2)), ('b',))
    """

    width: int
    cells: bytes  # row after row
    _ends: Ends = field(compare=False)

    def __init__(self, rows: Iterable[str | Iterable[str]]) -> None:
        table = table_rows(rows)
        if isinstance(table, str) or not isinstance(table, Iterable):
            raise InputError(f"a board takes a list of rows, not {type(rows).__name__}")
        lines = [_row_text(row, index) for index, row in enumerate(_without_header(table))]
        width = len(lines[0]) if lines else 0
        require_size(len(lines), width)
        cells = b"".join(encode_row(row, index, width) for index, row in enumerate(lines))
        self.__dict__.update(width=width, cells=cells, _ends=_ends_of(width, cells))

    @classmethod
    def _from_cells(cls, width: int, cells: bytes, ends: Ends | None = None) -> Self:
        """A board from its cells, row after row. The caller has already checked its shape."""
        board = object.__new__(cls)
        if ends is None:
            ends = _ends_of(width, cells)
        board.__dict__.update(width=width, cells=cells, _ends=ends)
        return board

    def _between(self, start: Cell, end: Cell) -> bytes:
        """The cells between two that share a row or a column, given in reading order."""
        (top, left), (bottom, right), width = start, end, self.width
        stride = 1 if top == bottom else width
        return self.cells[top * width + left + stride : bottom * width + right : stride]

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


def _without_header(table: Iterable[Any]) -> list[Any]:
    rows = list(tidy_rows(table))
    match rows:
        case [list(titles), _, *_] if all(isinstance(title, str) for title in titles):
            # A letter is a cell, and in a table with one column a word is a row.
            cells = (title.isalpha() and 1 in (len(title), len(titles)) for title in titles)
            if not any(cells) and all(re.fullmatch(r"\w[\w ]*", title) for title in titles):
                return rows[1:]
    return rows


def _row_text(row: Any, index: int) -> str:
    cells = row.tolist() if hasattr(row, "tolist") else row
    if isinstance(cells, str):
        return cells
    rule = "a board's rows must be strings, or lists of single characters"
    if not isinstance(cells, list | tuple):
        raise InputError(f"{rule}, but row {index + 1} is of type {type(row).__name__}")
    for column, cell in enumerate(cells):
        # A table with one column may hold a whole row in each entry.
        if not isinstance(cell, str) or 1 not in (len(cell), len(cells)):
            raise InputError(f"{rule}, but {place((index, column))} holds {brief(cell)}")
    return "".join(cells)


def encode_row(row: str, index: int, width: int) -> bytes:
    """A row as bytes. Wrong ASCII characters are caught later, by the search for letters."""
    if len(row) == width and row.isascii():
        return row.encode()
    for column, cell in enumerate(row[: width + 1]):
        if not cell.isascii() or not (cell.isalpha() or cell in "-|"):
            raise _stray(cell, (index, column))
    raise InputError(f"row {index + 1} has {plural(len(row), 'cell')}, not {width}")


def _ends_of(width: int, cells: bytes) -> Ends:
    ends: Ends = {}
    blocks = _blocks_of(cells)
    for block in blocks:
        add_ends(ends, width, block, rest=blocks)
    return ends


def _blocks_of(cells: bytes) -> Iterator[Block]:
    for start in range(0, len(cells), CELLS_AT_ONCE):
        part = bytearray(cells[start : start + CELLS_AT_ONCE])
        yield start, part, not_pipes(part)


def add_ends(ends: Ends, width: int, block: Block, rest: Iterable[Block] = ()) -> None:
    """Note where a block's letters stand, and refuse any other cell that is not a pipe.

    The ``rest`` of the blocks are read only after a fault, to tell how often a letter appears.
    """
    (start, cells, letters), position = block, -1
    for code in letters:
        position = cells.find(code, position + 1)
        letter, cell = chr(code), divmod(start + position, width)
        if letter not in ends and letter.isalpha():
            ends[letter] = (cell,)
        elif letter in ends and len(ends[letter]) == 1:
            ends[letter] += (cell,)
        else:
            count = 2 + cells.count(code, position) + sum(later[1].count(code) for later in rest)
            if letter not in ends:
                raise _stray(letter, cell)
            raise CellError(
                f"the letter {letter} appears {count} times (the third at {place(cell)}), "
                "so its pairs are ambiguous; a letter may appear only twice",
                cell[0],
            )


def _stray(character: str, cell: Cell) -> CellError:
    expected = f"'-', '|' or a letter at {place(cell)}"
    return CellError(unexpected(character, expected).cause, cell[0])
