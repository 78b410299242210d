"""The contest format: ``N`` and N rows of 0s and 1s in, ``Case #x: lessons`` out."""

from collections.abc import Iterable
from typing import Any

from upsolve.core.errors import InputError
from upsolve.core.reader import NO_COUNT, Reader
from upsolve.factory.model import Factory, Result
from upsolve.factory.skills import MAX_MATRIX, BitRows, check_size, row_bits

HEADER = ("N",)
MAX_JSON_LESSONS = 10**6

# Looking up a tiny case's rows, and what a message calls them, is quicker than working them out.
_TINY_ROWS = {
    size: {f"{bits:0{size}b}"[::-1]: bits for bits in range(1 << size)} for size in range(1, 7)
}
_ROW_NAMES = {size: [f"row {w + 1} of {size}" for w in range(size)] for size in _TINY_ROWS}


def read_case(reader: Reader, size: int) -> Factory:
    rows: list[int] = []
    try:
        if bits := _TINY_ROWS.get(size):
            for name in _ROW_NAMES[size]:
                row = reader.line(name)
                rows.append(bits[row] if row in bits else row_bits(row, len(rows), size))
        else:
            for worker in range(check_size(size, MAX_MATRIX)):
                rows.append(row_bits(reader.line(f"row {worker + 1} of {size}"), worker, size))
    except InputError as error:
        if _may_lack_count(reader, size, len(rows)):
            raise type(error)(f"{error.cause}; {NO_COUNT}") from None
        raise
    return Factory._from_skills(BitRows(tuple(rows)))


def _may_lack_count(reader: Reader, size: int, good_rows: int) -> bool:
    """Whether the file may lack its count line, so that N was read as the count and a row as N.

    Such a file always ends in an error, never in a wrong answer. Its rows have ``count`` digits, so
    the second row is refused unless the first one spells ``count``, as 0000000010 spells 10. If it
    does, the case turns out to be one row short.
    """
    digits = str(size)
    like_a_row = not digits.strip("01") and len(digits) <= reader.case_count
    return reader.case_number == 1 and like_a_row and (not good_rows or size == reader.case_count)


def write_case(case: Factory) -> str:
    return "\n".join((str(case.size), *case.rows, ""))


def write_result(number: int, result: Result) -> Iterable[bytes]:
    return [b"Case #%d: %d\n" % (number, result.answer)]


def write_json(result: Result) -> tuple[object, dict[str, Any]]:
    groups = [
        {"workers": [w + 1 for w in workers], "machines": [m + 1 for m in machines]}
        for workers, machines in result.groups
    ]
    lessons = None  # Too many to list: each worker learns the rest of their group's machines.
    if result.answer <= MAX_JSON_LESSONS:
        lessons = [(worker + 1, machine + 1) for worker, machine in result.lessons()]
    return result.answer, {"groups": groups, "lessons": lessons}
