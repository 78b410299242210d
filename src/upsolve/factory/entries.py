"""Checks on what a factory is built from: its size, and its rows or its skill pairs."""

from collections.abc import Iterable, Mapping, Set

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import as_integer, unexpected
from upsolve.core.wording import plural, quote
from upsolve.factory.skills import MAX_MATRIX

Pair = tuple[int, int]
Row = str | Iterable[int]


def check_size(size: int, limit: int) -> int:
    if size < 1:
        raise InputError(f"N must be at least 1, not {_abridge(size)}")
    if size > limit:
        raise too_large(size, limit)
    return size


def too_large(size: int, limit: int) -> LimitError:
    form = "a matrix" if limit == MAX_MATRIX else "skill pairs"
    return LimitError(f"N is {_abridge(size)}, past the limit of {limit} for {form}")


def _abridge(size: int) -> str:
    """A row that is misread as N can have thousands of digits."""
    return str(size) if abs(size) < 10**30 else "over 30 digits long"


def row_bits(row: str, worker: int, size: int) -> int:
    """A row of 0s and 1s, perhaps with spaces between them, as a bit for each machine."""
    if not row.isascii() or row.encode().translate(None, b"01"):
        row = "".join(row.split())
        if strangers := row.lstrip("01"):
            place = f"row {worker + 1}, column {len(row) - len(strangers) + 1}"
            raise unexpected(strangers[0], f"0 or 1 in {place}")
    if len(row) != size:
        raise InputError(f"row {worker + 1} has {plural(len(row), 'digit')}, but N is {size}")
    return int(row[::-1], 2)


def row_digits(row: Row, worker: int) -> str:
    if isinstance(row, str):
        return row
    try:
        # An array's own tolist is far quicker than its iterator.
        cells = row.tolist() if hasattr(row, "tolist") else row
        if isinstance(cells, Set | Mapping):  # such as the machines that the worker knows
            raise TypeError
        return "".join(map({0: "0", 1: "1"}.__getitem__, cells))
    except (KeyError, TypeError):
        cause = f"row {worker + 1} must be a string or a list of 0s and 1s, not {quote(repr(row))}"
        raise InputError(cause) from None


def checked_pair(pair: Iterable[int], size: int) -> Pair:
    try:
        worker, machine = pair
    except (TypeError, ValueError):
        raise InputError(f"expected a (worker, machine) pair, not {quote(repr(pair))}") from None
    if type(worker) is not int or type(machine) is not int:
        worker, machine = as_integer(worker, "a worker"), as_integer(machine, "a machine")
    if not (0 <= worker < size and 0 <= machine < size):
        raise InputError(f"workers and machines go from 0 to {size - 1}, not ({worker}, {machine})")
    return worker, machine
