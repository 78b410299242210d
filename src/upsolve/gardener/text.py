"""The contest format: ``R C`` and the courtiers in, ``Case #x:`` and the rows out."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from upsolve.core.errors import LimitError
from upsolve.core.reader import Reader
from upsolve.gardener.model import Garden, Result, parsed_garden, require_shape
from upsolve.gardener.streamed_maze import StreamedMaze

HEADER = ("R", "C")
MAX_JSON_CELLS = 10**8


def read_case(reader: Reader, rows: int, columns: int) -> Garden:
    require_shape(rows, columns)
    count = 2 * (rows + columns)
    return parsed_garden(rows, columns, reader.integers(count, f"{count} courtiers"))


def write_case(case: Garden) -> str:
    pairs = " ".join([f"{one + 1} {other + 1}" for one, other in case.pairs])
    return f"{case.rows} {case.columns}\n{pairs}\n"


def write_result(number: int, result: Result) -> Iterable[bytes]:
    if (maze := result.maze) is None:
        return [b"Case #%d:\nIMPOSSIBLE\n" % number]
    chunks = maze.chunks() if type(maze) is StreamedMaze else ["\n".join([*maze, ""]).encode()]
    return chain([b"Case #%d:\n" % number], chunks)


def write_json(result: Result) -> tuple[object, dict[str, Any]]:
    cells = result.case.rows * result.case.columns
    if cells > MAX_JSON_CELLS:
        raise LimitError(f"R*C is {cells}, and the limit for a maze in JSON is {MAX_JSON_CELLS}")
    return result.answer, {}
