"""Tiny boards, and smaller variants of any board."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from string import ascii_lowercase, ascii_uppercase

from upsolve.pipes.board import Board

_PLAINEST_FIRST = ascii_uppercase + ascii_lowercase
_FEW_CELLS = 150  # Only on a board this small are pipes turned one at a time.


def weight(board: Board) -> tuple[int, ...]:
    letters = sum(map(_PLAINEST_FIRST.index, board.ends))
    return len(board.cells), len(board.ends), letters, board.cells.count(b"|")


def tiny() -> Iterator[Board]:
    """Every way to put up to two pairs on a tiny board whose pipes all lie the same way."""
    wide = [(1, 1), (1, 2), (1, 3), (2, 2), (1, 4), (2, 3), (3, 3)]
    for height, width in dict.fromkeys(turn for shape in wide for turn in (shape, shape[::-1])):
        spots = list(combinations(range(height * width), 2))
        two_pairs = [a + b for a, b in combinations(spots, 2) if not set(a) & set(b)]
        for ends, pipe in product([(), *spots, *two_pairs], b"-|"):
            cells = bytearray([pipe]) * (height * width)
            for position, letter in zip(ends, b"AABB", strict=False):
                cells[position] = letter
            yield Board._from_cells(width, bytes(cells))


def smaller(board: Board) -> Iterator[Board]:
    """Cut out rows or columns, drop pairs, then rename letters and turn pipes to ``-``."""
    rows, columns = range(board.height), range(board.width)
    letters = [cell for ends in board.ends.values() for cell in ends]
    used_rows, used_columns = {row for row, _ in letters}, {column for _, column in letters}
    row_cuts, column_cuts = list(_cuts(rows, used_rows)), list(_cuts(columns, used_columns))
    for kept_rows, kept_columns in zip(row_cuts[:4], column_cuts, strict=False):
        yield _keep(board, kept_rows, kept_columns)
    yield from _without_pairs(board)
    for index in range(max(len(row_cuts), len(column_cuts))):
        yield from (_keep(board, kept, columns) for kept in row_cuts[index : index + 1])
        yield from (_keep(board, rows, kept) for kept in column_cuts[index : index + 1])
    yield from _renamed(board)
    yield from _straightened(board)


def _cuts(lines: range, used: set[int]) -> Iterator[list[int]]:
    """The lines to keep after each cut. Lines with no letter are cut first, long runs first."""
    empty = [line for line in lines if line not in used]
    if 0 < len(used) < len(lines):
        yield sorted(used)
    for pool in (empty, list(lines)):
        run = len(pool)
        while run > 1:
            run = (run + 1) // 2
            starts = range(0, len(pool), run)
            # Long boards get only a sample of the short runs.
            for start in starts[:: len(starts) // 12 + 1]:
                cut = set(pool[start : start + run])
                yield [line for line in lines if line not in cut]


def _keep(board: Board, rows: Sequence[int], columns: Sequence[int]) -> Board:
    """The board on these lines alone. A letter that loses its partner becomes a pipe."""
    width = board.width
    cells = b"".join(board.cells[row * width : (row + 1) * width] for row in rows)
    if len(columns) < width:
        transposed = b"".join(cells[column::width] for column in columns)
        cells = b"".join(transposed[row :: len(rows)] for row in range(len(rows)))
    cut = Board._from_cells(len(columns), cells)
    return _replace(cut, "".join(cut.lone_letters), "-" * len(cut.lone_letters))


def _replace(board: Board, old: str, new: str) -> Board:
    table = bytes.maketrans(old.encode(), new.encode())
    return Board._from_cells(board.width, board.cells.translate(table)) if old else board


def _without_pairs(board: Board) -> Iterator[Board]:
    letters = "".join(board.ends)
    run = len(letters)
    while run:
        for start in range(0, len(letters), run):
            dropped = letters[start : start + run]
            yield _replace(board, dropped, "-" * len(dropped))
        run //= 2


def _renamed(board: Board) -> Iterator[Board]:
    letters = "".join(board.ends)
    yield _replace(board, letters, _PLAINEST_FIRST[: len(letters)])
    spare = next((x for x in ascii_uppercase if x not in letters.upper()), "")
    for letter in letters if spare else "":
        yield _replace(board, letter, spare)
        # Some bugs need a small letter, or both cases of one letter.
        yield _replace(board, letter.upper() + letter.lower(), spare + spare.lower())


def _straightened(board: Board) -> Iterator[Board]:
    yield _replace(board, "|", "-")
    cells = board.cells
    for position in range(len(cells) if len(cells) <= _FEW_CELLS else 0):
        if cells[position] == ord("|"):
            yield Board._from_cells(board.width, cells[:position] + b"-" + cells[position + 1 :])
