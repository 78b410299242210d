"""The contest format: ``R C`` and R rows in; the number of clicks or ``F`` out, with no label."""

import io
from collections.abc import Iterable
from typing import Any

from upsolve.core.errors import LimitError
from upsolve.core.reader import Reader
from upsolve.pipes.board import Board, CellError, encode_row, place, require_size
from upsolve.pipes.model import Result, printed

HEADER = ("R", "C")
MAX_JSON_CLICKS = 2_000_000

_CELLS_AT_ONCE = 1 << 16


def read_case(reader: Reader, height: int, width: int) -> Board:
    require_size(height, width)
    cells = io.BytesIO()  # It grows in place, and getvalue() makes no copy.
    # Blank lines shift rows down the file. This maps each shift, which is a row's line number
    # minus its index, to the first row that has it, so that an error can name its line.
    first_rows: dict[int, int] = {}
    rows_at_once = max(1, _CELLS_AT_ONCE // width)
    try:
        for top in range(0, height, rows_at_once):
            rows = range(top, min(height, top + rows_at_once))
            if width <= _CELLS_AT_ONCE and (block := reader.block(len(rows), width)):
                first_rows.setdefault(reader.line_number - rows[-1], top)
                cells.write(block)
                continue
            for index in rows:
                row = reader.line(f"row {index + 1} of {height}")
                first_rows.setdefault(reader.line_number - index, index)
                cells.write(encode_row(row, index, width))
        board = Board._from_cells(width, cells.getvalue())
    except CellError as error:
        error.line = error.row + max(n for n, row in first_rows.items() if row <= error.row)
        raise
    for letter in board.lone_letters:
        where = place(board.ends[letter][0])
        reader.warn(f"the letter {letter} at {where} has no partner; it only blocks routes")
    return board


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
