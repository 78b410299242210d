"""The contest format: ``R C`` and the courtiers in, ``Case #x:`` and the rows out."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import parse_integers
from upsolve.core.reader import Reader
from upsolve.gardener.model import Garden, Result, numbering_error, parsed_garden, require_shape
from upsolve.gardener.streamed_maze import StreamedMaze

HEADER = ("R", "C")
MAX_JSON_CELLS = 10**8

# Looking a word up is three times as fast as int(), and this table covers the contest's limits.
_SMALL_COURTIERS = {str(courtier + 1): courtier for courtier in range(256)}
_SHORT_LINE = 1024  # characters


def read_case(reader: Reader, rows: int, columns: int) -> Garden:
    require_shape(rows, columns)
    count = 2 * (rows + columns)
    lines = reader.numbers(count, f"{count} courtiers", _parse_courtiers)
    courtiers = chain(*lines)
    try:
        return parsed_garden(rows, columns, tuple(zip(courtiers, courtiers, strict=True)))
    except InputError:
        raise numbering_error([courtier + 1 for courtier in chain(*lines)], first=1) from None


def _parse_courtiers(line: str) -> list[int]:
    """The courtiers on a line, numbered from 0."""
    if len(line) < _SHORT_LINE:
        try:
            return list(map(_SMALL_COURTIERS.__getitem__, line.split()))
        except KeyError:
            pass
    return [number - 1 for number in parse_integers(line)]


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
