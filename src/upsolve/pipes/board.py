"""A board of Hey Gamers, held as one byte string so that rows and columns are slices of it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Self

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import unexpected
from upsolve.core.wording import plural

MAX_CELLS = 200_000_000
PIPES = b"-|"

Cell = tuple[int, int]  # row, column

_SLAB = 1 << 16  # cells searched at once, which then stay in the processor's cache


class CellError(InputError):
    """A fault in one row, which a file's reader can trace back to its line."""

    row = 0


@dataclass(frozen=True, init=False, repr=False)
class Board:
    """Equal rows of ``-``, ``|`` and ASCII letters, each letter at most twice. R*C <= 2*10^8.

    >>> board = Board(["A|A", "-b-"])
    >>> board.ends["A"], board.lone_letters
    (((0, 0), (0, 2)), ('b',))
    """

    width: int
    cells: bytes  # row after row
    _ends: dict[str, tuple[Cell, ...]] = field(compare=False)

    def __init__(self, rows: Iterable[str]) -> None:
        if isinstance(rows, str) or not isinstance(rows, Iterable):
            raise InputError(f"a board takes a list of rows, not {type(rows).__name__}")
        rows = list(rows)
        if not all(isinstance(row, str) for row in rows):
            raise InputError("a board's rows must be strings")
        width = len(rows[0]) if rows else 0
        require_size(len(rows), width)
        self._fill(width, b"".join(encode_row(row, i, width) for i, row in enumerate(rows)))

    @classmethod
    def _from_cells(cls, width: int, cells: bytes) -> Self:
        """For callers that have already checked the board's shape."""
        board = cls.__new__(cls)
        board._fill(width, cells)
        return board

    def _fill(self, width: int, cells: bytes) -> None:
        vars(self).update(width=width, cells=cells, _ends=_find_ends(width, cells))

    def __repr__(self) -> str:
        small = len(self.cells) <= 1000
        return f"Board({list(self.rows)})" if small else f"<Board {self.height}x{self.width}>"

    def __getitem__(self, cell: Cell) -> str:
        row, column = cell
        if not (0 <= row < self.height and 0 <= column < self.width):
            raise IndexError(f"{cell} is not on the board")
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
        raise InputError(f"R and C must be at least 1, not {height} and {width}")
    if height * width > MAX_CELLS:
        raise LimitError(f"the board is {height}x{width}, past the limit of {MAX_CELLS} cells")


def encode_row(row: str, index: int, width: int) -> bytes:
    """A row's cells. Stray ASCII is left for the search for letters, which meets it anyway."""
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
            raise _at(
                cell,
                f"the letter {letter} appears {cells.count(ord(letter))} times (the third at "
                f"{place(cell)}), so its pairs are ambiguous; a letter may appear only twice",
            )
    return ends


def _not_pipes(cells: bytes) -> Iterator[int]:
    """Deleting a slab's pipes leaves its few other cells, and find() then leaps to each."""
    for start in range(0, len(cells), _SLAB):
        position = start - 1
        for code in cells[start : start + _SLAB].translate(None, PIPES):
            position = cells.find(code, position + 1)
            yield position


def _stray(character: str, cell: Cell) -> CellError:
    return _at(cell, unexpected(character, f"'-', '|' or a letter at {place(cell)}").cause)


def _at(cell: Cell, cause: str) -> CellError:
    error = CellError(cause)
    error.row = cell[0]
    return error
