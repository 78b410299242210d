"""The contest format: ``R C`` and the courtiers in, ``Case #x:`` and the rows out."""

from collections.abc import Iterator
from typing import Any

from upsolve.errors import InputError, LimitError
from upsolve.gardener.contours import StreamedMaze
from upsolve.gardener.model import Garden, Result, numbering_error, require_shape
from upsolve.reader import Reader

HEADER = ("R", "C")
MAX_JSON_CELLS = 10**8


def read_case(reader: Reader, rows: int, columns: int) -> Garden:
    require_shape(rows, columns)
    count = 2 * (rows + columns)
    numbers = reader.integers(count, f"{count} courtiers")
    courtiers = iter([number - 1 for number in numbers])
    try:
        return Garden(rows, columns, zip(courtiers, courtiers, strict=True))
    except InputError:
        raise numbering_error(numbers, first=1) from None


def write_case(case: Garden) -> str:
    pairs = " ".join([f"{one + 1} {other + 1}" for one, other in case.pairs])
    return f"{case.rows} {case.columns}\n{pairs}\n"


def write_result(number: int, result: Result) -> Iterator[bytes]:
    yield b"Case #%d:\n" % number
    if isinstance(result.maze, StreamedMaze):
        yield from result.maze.chunks()
    else:
        yield "\n".join(result.maze or ["IMPOSSIBLE"]).encode() + b"\n"


def write_json(result: Result) -> tuple[object, dict[str, Any]]:
    cells = result.case.rows * result.case.columns
    if cells > MAX_JSON_CELLS:
        raise LimitError(f"R*C is {cells}, and the limit for a maze in JSON is {MAX_JSON_CELLS}")
    return result.answer, {}
