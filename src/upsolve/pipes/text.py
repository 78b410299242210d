"""The contest format: ``R C`` and R rows in; the number of clicks or ``F`` out, with no label."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from upsolve.core.errors import LimitError
from upsolve.core.reader import Reader
from upsolve.pipes.board import (
    CELLS_AT_ONCE,
    Block,
    Board,
    CellError,
    Ends,
    add_ends,
    encode_row,
    place,
    require_size,
)
from upsolve.pipes.model import Result, printed
from upsolve.pipes.outline import Outline
from upsolve.pipes.scanning import not_pipes

HEADER = ("R", "C")
MAX_JSON_CLICKS = 2_000_000

_PAD = bytearray(b"-")


def read_case(reader: Reader, height: int, width: int, skim: bool = False) -> Board:
    """The next board. With ``skim``, another that has the same routes, and is quicker to read."""
    require_size(height, width)
    # Blank lines shift rows down the file. This maps each shift, which is a row's line number
    # minus its index, to the first row that has it, so that an error can name its line.
    shifts: dict[int, int] = {}
    try:
        if height * width <= CELLS_AT_ONCE:
            ends: Ends = {}
            block = _read_block(reader, 0, height, height, width, shifts)
            add_ends(ends, width + 1, block)
            if skim:
                board = Board._from_cells(width + 1, bytes(block[1]), ends)
            else:
                board = Board._from_cells(width, _unpadded(block, width), ends)
        else:
            blocks = _read_blocks(reader, height, width, shifts)
            board = Outline(width + 1, blocks) if skim else _whole(width, blocks)
    except CellError as error:
        error.line = error.row + max(shift for shift, row in shifts.items() if row <= error.row)
        raise
    for letter, cells in board._ends.items():
        if len(cells) == 1:
            where = place(cells[0])
            reader.warn(f"the letter {letter} at {where} has no partner; it only blocks routes")
    return board


def skim_case(reader: Reader, height: int, width: int) -> Board:
    return read_case(reader, height, width, True)


def _read_blocks(
    reader: Reader, height: int, width: int, shifts: dict[int, int]
) -> Iterator[Block]:
    count = max(1, CELLS_AT_ONCE // width)
    for top in range(0, height, count):
        yield _read_block(reader, top, min(top + count, height), height, width, shifts)


def _read_block(
    reader: Reader, top: int, stop: int, height: int, width: int, shifts: dict[int, int]
) -> Block:
    """Some rows, each with one more pipe in place of its line's end.

    That pipe is on no route and moves no cell, so tidy lines are searched just where they were
    read, with no copy. Untidy ones are read again one at a time, which names any fault.
    """
    if cells := reader.block(stop - top, width, _PAD):
        if not (letters := not_pipes(cells)) or letters.isalpha():
            shifts.setdefault(reader.line_number - stop + 1, top)
            return top * (width + 1), cells, letters
        reader.put_back_block(cells, width)
    cells = bytearray()
    for index in range(top, stop):
        row = reader.line(f"row {index + 1} of {height}")
        shifts.setdefault(reader.line_number - index, index)
        cells += encode_row(row, index, width)
        cells += _PAD
    return top * (width + 1), cells, not_pipes(cells)


def _whole(width: int, blocks: Iterator[Block]) -> Board:
    ends: Ends = {}
    cells = io.BytesIO()  # It grows in place, and getvalue() makes no copy.
    for block in blocks:
        add_ends(ends, width + 1, block, rest=blocks)
        cells.write(_unpadded(block, width))
    return Board._from_cells(width, cells.getvalue(), ends)


def _unpadded(block: Block, width: int) -> bytes:
    _, cells, _ = block
    del cells[width :: width + 1]
    return bytes(cells)


def write_case(board: Board) -> str:
    return "\n".join([f"{board.height} {board.width}", *board.rows, ""])


def write_result(number: int, result: Result) -> Iterable[bytes]:
    return [b"F\n" if result.answer is None else b"%d\n" % result.answer]


def write_json(result: Result) -> tuple[object, dict[str, Any]]:
    if (result.answer or 0) > MAX_JSON_CLICKS:
        raise LimitError(
            f"the answer is {result.answer} clicks, and the limit for JSON is {MAX_JSON_CLICKS}"
        )
    return result.answer, {"clicks": sorted(map(printed, result.clicks()))}
