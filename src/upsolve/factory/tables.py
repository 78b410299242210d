"""Skills as callers hold them: a matrix, a mapping or named pairs, with or without names.

This module loads only when a factory is built in the library. pandas is never imported.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.numerals import as_integer
from upsolve.core.tables import table_rows, tidy_rows
from upsolve.core.text import unmarked
from upsolve.core.wording import abridge, plural, quote
from upsolve.factory.skills import (
    MAX_MATRIX,
    MAX_SPARSE,
    BitRows,
    Skills,
    check_size,
    row_bits,
    store,
)

Names = tuple[Hashable, ...] | None
Numbers = Mapping[str, int]
Roster = Iterable[Hashable] | None

# True, False and floats find the entries of the numbers that they equal.
_DIGITS: dict[object, str] = {
    **dict.fromkeys([0, "0", "0.0", "false", "False", "FALSE", "no", "No", "NO"], "0"),
    **dict.fromkeys([1, "1", "1.0", "true", "True", "TRUE", "yes", "Yes", "YES"], "1"),
}
_TITLES = (  # of the two columns of a list of pairs
    "(worker|name|employee|operator|person|staff)s?([ _]?(name|id))?,"
    "(machine|skill|tool|station)s?([ _]?(name|id))?"
)


class Table(NamedTuple):
    skills: Skills
    workers: Names
    machines: Names


def read_table(table: Any, workers: Roster, machines: Roster) -> Table:
    """Whatever ``Factory`` takes."""
    rows = _rows_of(table, "a factory takes a list of rows, a table, a mapping or named pairs")
    if isinstance(table, Mapping):
        return _from_mapping([*table.items()], workers, machines)
    if hasattr(table, "itertuples"):
        return _from_frame(table, workers, machines)
    listed = list(tidy_rows(rows))
    if hasattr(table, "to_numpy") and hasattr(table, "index"):  # a Series
        if not all(map(_is_digit_row, listed)) and table.index.inferred_type == "string":
            return _from_mapping([*table.items()], workers, machines)
        workers = table.index if workers is None else workers
    elif listed and all(isinstance(row, Mapping) for row in listed):
        listed = _records_as_rows(listed)
    if all(isinstance(row, list) and len(row) == 1 and _is_digit_row(row[0]) for row in listed):
        listed = [row[0] for row in listed]
    if listed and all(map(_is_cell_list, listed)):
        while all(len(row) > 1 and _is_empty(row[-1]) for row in listed):  # commas end each line
            listed = [row[:-1] for row in listed]
        if _are_named_pairs(listed):
            return read_pairs(listed, None, workers, machines)
        listed, row_names, column_names = _cut_names(listed)
        workers = row_names if workers is None else workers
        machines = column_names if machines is None else machines
    return _from_matrix(listed, workers, machines)


def read_pairs(pairs: Any, size: int | None, workers: Roster, machines: Roster) -> Table:
    """Whatever ``Factory.from_pairs`` takes."""
    rows = pair_rows(pairs)
    start = [_split(pair) for pair in islice(rows, 1)]
    rows = chain(start, rows)
    if size is None or not all(map(_is_numeral, start[0] if start else ())):
        known = ((worker, [machine]) for worker, machine in map(_split, rows))
        return _from_names(known, size, workers, machines)
    skills = numbered_skills(rows, size, {}, {})
    return Table(skills, _names(workers, "worker", size), _names(machines, "machine", size))


def pair_rows(pairs: Any) -> Iterator[Any]:
    """The pairs, less blank rows and a first row such as "worker,machine"."""
    rows = tidy_rows(_rows_of(pairs, "expected (worker, machine) pairs"))
    start = [_split(pair) for pair in islice(rows, 1)]
    words = [cell for pair in start for cell in pair if isinstance(cell, str)]
    return rows if re.fullmatch(_TITLES, ",".join(words), re.IGNORECASE) else chain(start, rows)


def numbered_skills(pairs: Iterable[Any], size: int, workers: Numbers, machines: Numbers) -> Skills:
    known: list[list[int]] = [[] for _ in range(size)]
    for pair in pairs:
        worker, machine = numbered_pair(pair, size, workers, machines)
        known[worker].append(machine)
    return store(known)


def numbered_pair(pair: Any, size: int, workers: Numbers, machines: Numbers) -> tuple[int, int]:
    """A pair of numbers from 0, of their digits, or of names that are text."""
    worker, machine = pair if type(pair) is tuple and len(pair) == 2 else _split(pair)
    if type(worker) is not int or type(machine) is not int:
        worker, machine = _number(worker, workers, "worker"), _number(machine, machines, "machine")
    if not (0 <= worker < size and 0 <= machine < size):
        shown = f"({abridge(worker)}, {abridge(machine)})"
        raise InputError(f"workers and machines go from 0 to {size - 1}, not {shown}")
    return worker, machine


def _number(member: Any, numbers: Numbers, kind: str) -> int:
    if not isinstance(member, str):
        return as_integer(member, f"a {kind}")
    if member in numbers:
        return numbers[member]
    if numbers or not _is_numeral(member):
        raise InputError(f"there is no {kind} named {quote(member)}")
    return int(member)


def _rows_of(table: Any, expected: str) -> Iterator[Any]:
    rows: Iterable[Any] = table_rows(table)
    with suppress(TypeError):
        if not isinstance(rows, str | bytes):
            return iter(rows)
    raise InputError(f"{expected}, not {_shown(table)}")


def _split(pair: Any) -> tuple[Any, Any]:
    try:
        if isinstance(pair, str):
            raise TypeError
        worker, machine = pair.values() if isinstance(pair, dict) else pair
    except (TypeError, ValueError):
        raise InputError(f"expected a (worker, machine) pair, not {_shown(pair)}") from None
    return worker, machine


def _from_frame(frame: Any, workers: Roster, machines: Roster) -> Table:
    rows, row_names, column_names = list(table_rows(frame)), frame.index, frame.columns
    if _are_named_pairs(rows):
        return read_pairs(rows, None, workers, machines)
    # The first column holds the workers' names if the file was read with no ``index_col``.
    first = [row[0] for row in rows if len(row)]
    too_wide = len(column_names) == len(rows) + 1
    unnamed = str(column_names[0]).startswith("Unnamed") if first else False
    if _are_words(first) or (too_wide and _are_numbered(first, unnamed)):
        rows, row_names, column_names = [row[1:] for row in rows], first, column_names[1:]
    return _from_matrix(
        rows,
        row_names if workers is None else workers,
        column_names if machines is None else machines,
    )


def _records_as_rows(records: Sequence[Mapping[Any, Any]]) -> list[Any]:
    """Rows such as ``csv.DictReader`` gives, below their keys unless they are pairs."""
    keys = list(records[0])
    rows = list(tidy_rows([record.get(key) for key in keys] for record in records))
    for number, record in enumerate(records, 1):
        if record.keys() != set(keys):
            raise InputError(f"row {number} does not have the same columns as row 1")
    return rows if _are_named_pairs(rows) else [*tidy_rows([list(map(str, keys))]), *rows]


def _cut_names(rows: list[Any]) -> tuple[list[Any], Roster, Roster]:
    """The cells of a matrix, its column of names and its header row, where it has them.

    Words are names. Numbers are names only if they differ and the matrix is square without them.
    """
    no_corner = len(rows) > 1 and len(rows[0]) + 1 == len(rows[1])
    if no_corner and _are_words(rows[0]) and _are_words([row[0] for row in rows[1:]]):
        rows = [["", *rows[0]], *rows[1:]]
    top, left = list(rows[0]), [row[0] for row in rows]
    header, column = _are_words(top[1:] or top), _are_words(left[1:] or left)
    blank = _is_empty(top[0])
    may_top, may_left = (
        named or (all(isinstance(cell, str) for cell in side) and _are_numbered(side[1:], blank))
        for named, side in ((header, top), (column, left))
    )
    if len(top) - column != len(left) - header:
        for down, across in ((True, column), (header, True), (True, True)):
            fits = len(top) - across == len(left) - down and down <= may_top and across <= may_left
            if fits and not (down and across and _is_flag(top[0])):
                header, column = down, across
                break
    elif not header and may_top and may_left and not _is_flag(top[0]) and len(top) > 1:
        header = column = True
    cells = [row[1:] for row in rows[header:]] if column else rows[header:]
    return cells, left[header:] if column else None, top[column:] if header else None


def _from_matrix(rows: Sequence[Any], workers: Roster, machines: Roster) -> Table:
    size = check_size(len(rows), MAX_MATRIX)
    widths = {len(row) if _is_cell_list(row) else size for row in rows}
    if len(widths) == 1 and (width := widths.pop()) != size:
        pairs = "; pairs of numbers go to Factory.from_pairs" if width == 2 else ""
        raise InputError(
            f"the matrix is not square: it has {plural(size, 'row')} of workers "
            f"and {plural(width, 'column')} of machines{pairs}"
        )
    row_names, column_names = _names(workers, "worker", size), _names(machines, "machine", size)
    bits = []
    for worker, row in enumerate(rows):
        try:
            bits.append(row_bits(_digits(row, worker, column_names), worker, size))
        except InputError as error:
            if row_names and row_names[worker] != worker:
                error = InputError(f"for worker {_shown(row_names[worker])}, {error.cause}")
            elif all(_is_digit_row(other) and len(other) == len(row) for other in rows):
                error = InputError(f"{error.cause}; the matrix is not square")
            raise error from None
    return Table(BitRows(tuple(bits)), row_names, column_names)


def _digits(row: Any, worker: int, machines: Names) -> str:
    if isinstance(row, str):
        return unmarked(row)
    rule = f"row {worker + 1} must be a string or a list of 0s and 1s"
    try:
        # An array's own tolist is far quicker than its iterator.
        cells = row.tolist() if hasattr(row, "tolist") else row
        if isinstance(cells, Set | Mapping):  # A set such as {0, 1} names machines, not digits.
            raise TypeError
        cells = list(cells)
    except TypeError:
        raise InputError(f"{rule}, not {_shown(row)}") from None
    with suppress(KeyError, TypeError):
        return "".join(map(_DIGITS.__getitem__, cells))
    column = next(index for index, cell in enumerate(cells) if not _is_flag(cell))
    place = f"column {column + 1}"
    if machines and column < len(machines) and machines[column] != column:
        place = f"machine {_shown(machines[column])}"
    raise InputError(f"{rule}, but {place} {_holds(cells[column])}")


def _from_mapping(items: Sequence[tuple[Any, Any]], workers: Roster, machines: Roster) -> Table:
    """Each worker with their machines, with a flag for each machine, or with a row of flags."""
    size = len(items)
    values = [value.tolist() if _is_array(value) else value for _, value in items]
    names = [worker for worker, _ in items]
    if items and all(_is_digit_row(value) or _is_flag_list(value) for value in values):
        if any(isinstance(value, str) or _cannot_be_machines(value) for value in values):
            return _from_matrix(values, names, machines)
        if all(len(value) == size for value in values):
            raise InputError(
                f"{_shown(values[0])} could be a row of flags or a list of machines; "
                "write flags as True and False, or machines as a set"
            )
    known: list[tuple[Any, Iterable[Any]]] = []
    seen: dict[Any, None] = {}  # A machine that no one knows may still have a flag.
    for worker, value in zip(names, values, strict=True):
        if hasattr(value, "items"):
            flags = dict(value.items())
            for machine, flag in flags.items():
                if not _is_flag(flag):
                    place = f"worker {_shown(worker)} and machine {_shown(machine)}"
                    raise InputError(f"expected 0 or 1 for {place}, but the cell {_holds(flag)}")
            seen.update(dict.fromkeys(flags))
            value = [machine for machine, flag in flags.items() if _DIGITS[flag] == "1"]
        elif isinstance(value, Set):
            value = sorted(value, key=_shown)  # A set's own order may change from run to run.
        elif isinstance(value, str) or not isinstance(value, Iterable):
            value = [] if value is None else [value]
        known.append((worker, value))
    return _from_names(known, None, workers, machines, seen)


def _from_names(
    known: Iterable[tuple[Any, Iterable[Any]]],
    size: int | None,
    workers: Roster,
    machines: Roster,
    flagged: Iterable[Any] = (),
) -> Table:
    """Number the names in the order of their roster, or else as they first appear."""
    people, tools = _Numbering("worker", workers), _Numbering("machine", machines)
    for machine in flagged:
        tools.number(machine)
    rows: dict[int, list[int]] = {}
    for worker, own in known:
        row = rows.setdefault(people.number(worker), [])
        try:
            row += map(tools.number, own)
        except InputError as error:
            raise InputError(f"for worker {_shown(worker)}, {error.cause}") from None
    counts = len(people.numbers), len(tools.numbers)
    found = f"the names are of {plural(counts[0], 'worker')} and {plural(counts[1], 'machine')}"
    if size is None and counts[0] != counts[1]:
        raise InputError(
            f"the factory is not square: {found}; to add those that have no skill, "
            "list them all with workers=[...] or machines=[...]"
        )
    size = check_size(counts[0] if size is None else size, MAX_SPARSE)
    if max(counts) > size:
        raise InputError(f"{found}, but N is {size}")
    skills = store([rows.get(worker, ()) for worker in range(size)])
    return Table(skills, people.names(size), tools.names(size))


class _Numbering:
    def __init__(self, kind: str, roster: Roster) -> None:
        self.kind, self.closed = kind, roster is not None
        self.numbers = {name: number for number, name in enumerate(_names(roster, kind) or ())}

    def number(self, name: Any) -> int:
        with suppress(KeyError, TypeError):
            return self.numbers[name]
        name = _name(name, f"a {self.kind}")
        if self.closed:
            raise InputError(f"{self.kind} {_shown(name)} is not among the {self.kind}s listed")
        return self.numbers.setdefault(name, len(self.numbers))

    def names(self, size: int) -> Names:
        extra = range(len(self.numbers), size)
        return _names([*self.numbers, *(f"unnamed {self.kind} {n + 1}" for n in extra)], self.kind)


def _names(roster: Roster, kind: str, size: int | None = None) -> Names:
    if roster is None:
        return None
    listed = _rows_of(roster, f"the {kind}s must be a list of names")
    names = tuple(_name(name, f"{kind} {number}") for number, name in enumerate(listed, 1))
    if len(set(names)) < len(names):
        name, times = Counter(names).most_common(1)[0]
        raise InputError(f"{times} {kind}s have the name {_shown(name)}")
    if size not in (None, len(names)):
        raise InputError(f"there are names for {plural(len(names), kind)}, but N is {size}")
    return names


def _name(name: Any, owner: str) -> Hashable:
    name = name.item() if hasattr(name, "item") and not getattr(name, "shape", ()) else name
    try:
        hash(name)
    except TypeError:
        raise InputError(f"the name of {owner} must be hashable, not {_shown(name)}") from None
    if _is_empty(name) or _is_missing(name):
        raise InputError(f"the name of {owner} {_holds(name)}")
    return name  # type: ignore[no-any-return]


def _are_named_pairs(rows: Sequence[Any]) -> bool:
    """Whether these rows are (worker, machine) names, and not a matrix that is two cells wide."""
    if not rows or len(rows[0]) != 2:
        return False
    body = [row for row in rows[1:] or rows if len(row) > 1]
    workers, machines = [row[0] for row in body], [row[1] for row in body]
    if _are_words(machines):
        return True
    named_cell = len(rows) == 1 or (len(rows) == 2 and _are_words(rows[0]))  # N is 1.
    return _are_words(workers) and not named_cell and not all(map(_is_flag, machines))


def _are_words(cells: Sequence[Any]) -> bool:
    """Whether most cells are text with a letter in it. One mistyped flag among others is not."""
    words = (c for c in cells if isinstance(c, str) and c not in _DIGITS)
    return 2 * sum(any(map(str.isalpha, word)) for word in words) > len(cells)


def _are_numbered(cells: Sequence[Any], blank_corner: bool) -> bool:
    """Whether the cells may be staff or serial numbers."""
    if any(map(_is_missing, cells)) or len(set(map(_shown, cells))) < len(cells):
        return False
    return blank_corner or not all(map(_is_flag, cells))


def _cannot_be_machines(flags: Sequence[Any]) -> bool:
    return len(set(flags)) < len(flags) or any(isinstance(flag, bool) for flag in flags)


def _is_flag_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(map(_is_flag, value))


def _is_cell_list(row: Any) -> bool:
    return (isinstance(row, list | tuple) or _is_array(row)) and len(row) > 0


def _is_array(value: Any) -> bool:
    return getattr(value, "ndim", 0) == 1 and not hasattr(value, "items")  # A Series has items.


def _is_digit_row(row: Any) -> bool:
    return isinstance(row, str) and bool(row) and not row.strip("01 \t\r\n")


def _is_numeral(cell: Any) -> bool:
    """Whether it stands for a number, rightly or not, and so is no name."""
    return not isinstance(cell, str) or bool(re.fullmatch("-?[0-9]{1,18}", cell))


def _is_flag(cell: Any) -> bool:
    try:
        return cell in _DIGITS
    except TypeError:
        return False


def _is_empty(cell: Any) -> bool:
    return isinstance(cell, str) and not cell


def _is_missing(cell: Any) -> bool:
    """Whether it is None, NaN or pandas's NA, which is neither equal nor unequal to itself."""
    try:
        return cell is None or bool(cell != cell)
    except (TypeError, ValueError):
        return type(cell).__name__ == "NAType"


def _holds(cell: Any) -> str:
    if _is_missing(cell):
        return f"is missing ({'NaN' if isinstance(cell, float) else cell})"
    return "is blank" if _is_empty(cell) else f"holds {_shown(cell)}"


def _shown(value: object) -> str:
    try:
        return quote(value if isinstance(value, str) else repr(value))
    except ValueError:  # Python refuses to print an integer of over 4300 digits.
        return "a value of thousands of digits"
