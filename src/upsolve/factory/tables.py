"""Skills as callers hold them: a matrix, a mapping or pairs. What could be misread is refused.

This module loads only when a factory is built in the library. pandas is never imported.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.tables import is_cells, is_name, require_distinct, titled_rows
from upsolve.core.text import unmarked
from upsolve.core.wording import brief, plural
from upsolve.factory import skills
from upsolve.factory.skills import MAX_MATRIX, MAX_SPARSE, as_pair, check_size, is_numeral

Names = tuple[Hashable, ...] | None
Table = tuple[skills.Skills, Names, Names]  # the skills, the workers and the machines

# True, False and floats find the entries of the numbers that they equal.
_DIGITS: dict[object, str] = {
    **dict.fromkeys([0, "0", "0.0", "false", "False", "FALSE", "no", "No", "NO"], "0"),
    **dict.fromkeys([1, "1", "1.0", "true", "True", "TRUE", "yes", "Yes", "YES"], "1"),
}
_TITLE = re.compile(
    "(?i)(?<![a-z])(?:(?P<worker>worker|name|employee|operator|person|staff)"
    "|(?P<machine>machine|skill|tool|station|equipment))s?(?:[ _]?(?:name|id))?"
    r"(?![a-z]|.*\d|[ _-][a-z]$)"  # "Worker 1" and "Machine A" are names.
)
_NOT_ONE_MACHINE = re.compile(r"(?i)[,;|/+&?\[\n\u3001\uff0c]| (and|or) |^ *(none|no|nil|-+) *$")
_SAY_COLUMNS = "give columns=(WORKER, MACHINE) by title, or columns=(0, 1) if there is no header"


class Reading(NamedTuple):
    """What the caller says about a table. These are the keywords of ``Factory``."""

    workers: Iterable[Hashable] | None = None
    machines: Iterable[Hashable] | None = None
    columns: Sequence[Hashable] | None = None
    separator: str | None = None

    def listed(self) -> "Reading":
        """The same, with rosters that are checked and can be read more than once."""
        workers, machines = _names(self.workers, "worker"), _names(self.machines, "machine")
        return self._replace(workers=workers, machines=machines)


def read_table(table: Any, how: Reading) -> Table:
    """Whatever ``Factory`` takes."""
    how, index = how.listed(), table.index if hasattr(table, "iloc") else None
    _require_rows_of_workers(getattr(index, "name", None))
    is_keyed = index is not None and table.ndim == 1 and [*index] != [*range(len(index))]
    if isinstance(table, Mapping) or is_keyed:
        return _from_mapping([*table.items()], how)
    titles, rest = titled_rows(table, "a factory takes a list of rows, a table or a mapping")
    rows = list(rest)
    if odd := [r for r in rows if is_cells(r) and is_cells(rows[0]) and len(r) != len(rows[0])]:
        raise InputError(f"the rows {brief([*rows[0]])} and {brief([*odd[0]])} differ in length")
    if how.columns or _are_pairs([titles, *rows] if titles else rows):
        return _from_names(_pairs(titles, iter(rows), how, is_ordered=False), None, how)
    if not titles and all(is_cells(row) and len(row) == 1 and _is_bits(row[0]) for row in rows):
        rows = [row[0] for row in rows]  # csv.reader has read the contest's format.
    if rows and all(map(is_cells, rows)) and not _is_flag(corner := (titles or rows[0])[0]):
        if not titles and _are_names([*rows[0][1:]], corner):
            titles = [*rows.pop(0)]
        if _are_names([row[0] for row in rows[0 if titles else 1 :]], corner):
            _require_rows_of_workers(corner)
            index, rows = [row[0] for row in rows], [row[1:] for row in rows]
            titles = titles and titles[1:]
    return _from_matrix(rows, index, titles, how)


def read_pairs(table: Any, size: int | None, how: Reading) -> Table:
    """Whatever ``Factory.from_pairs`` takes."""
    pairs = pair_rows(table, how := how.listed())
    first = [*map(as_pair, islice(pairs, 1))]
    if size is None or not all(map(is_numeral, chain(*first))):
        return _from_names(chain(first, pairs), size, how)
    known = skills.numbered_skills(chain(first, pairs), size, {}, {})
    return known, _names(how.workers, "worker", size), _names(how.machines, "machine", size)


def pair_rows(table: Any, how: Reading) -> Iterator[Any]:
    return _pairs(*titled_rows(table, "expected (worker, machine) pairs"), how, is_ordered=True)


def _pairs(titles: Any, rows: Iterator[Any], how: Reading, is_ordered: bool) -> Iterator[Any]:
    """The rows below any header, worker first. If ``is_ordered``, odd titles keep their order."""
    start = [] if titles else list(islice(rows, 1))
    top: Any = titles or next(iter(start), None)
    if how.columns and is_cells(top):
        is_titled = not all(type(column) is int for column in as_pair(how.columns))
        keys = [*(top if is_titled else range(len(top)))]
        if [*map(keys.count, {*how.columns})] != [1, 1]:
            raise InputError(f"{brief(how.columns)} are not two of the columns {brief(keys)}")
        places = [*map(keys.index, how.columns)]
        body = rows if is_titled else chain(start, rows)
        return (_picked(row, places, len(keys)) for row in body)
    if top is None:
        return rows
    roles = [*map(_role, header := as_pair(top))]
    if {*roles} == {"worker", "machine"}:
        step = 1 if roles[0] == "worker" else -1  # Joined files repeat their header.
        return (pair[::step] for pair in map(as_pair, rows) if pair != header)
    hint = _role(header[0], _TITLE.search)  # "Full name" is no worker, whatever stands beside it.
    if titles and is_ordered and hint != "machine" and roles[1] != "worker":
        return rows
    if start and not (hint or roles[1]):
        if not isinstance(top, list) or any(map(is_numeral, top)):
            return chain(start, rows)
        # A list of words may be a CSV file's header, but no title is also a name in its column.
        below = [pair for pair in map(as_pair, rows) if [*pair] != top]
        workers = [*(how.workers or ()), *(worker for worker, _ in below)]
        if top[0] in workers or top[1] in (m for _, m in below) or (is_ordered and not below):
            return chain(start, below)
    raise InputError(f"cannot tell the columns from the row {brief([*top])}; {_SAY_COLUMNS}")


def _picked(row: Any, places: Sequence[int], width: int) -> tuple[Any, Any]:
    if not is_cells(row) or len(row) != width:
        raise InputError(f"expected a row of {width} cells, not {brief(row)}")
    return row[places[0]], row[places[1]]


def _role(title: Any, find: Callable[[str], re.Match[str] | None] = _TITLE.fullmatch) -> str | None:
    """It is "worker" or "machine" if a column's title plainly says so."""
    found = find(title.strip()) if isinstance(title, str) else None
    return found.lastgroup if found else None


def _are_pairs(rows: Sequence[Any]) -> bool:
    """Whether a table that is two cells wide holds names where a matrix would hold flags."""
    full = [row for row in rows if is_cells(row) and len(row) == 2]
    if not full or full[0] is not rows[0] or all(map(is_numeral, chain(*full))):
        return False
    return all(map(_role, full[0])) or 2 * sum(_is_flag(row[1]) for row in full) < len(full)


def _are_names(cells: Sequence[Any], corner: Any) -> bool:
    """Whether a matrix's edge holds names or serial numbers, and not flags with a slip in them."""
    names = [cell for cell in cells if is_name(cell) and not _is_flag(cell)]
    if not all(is_numeral(cell) and is_name(cell) for cell in cells):
        return 2 * len(names) > len(cells)
    if not names and isinstance(corner, str) and corner in ("", "Unnamed: 0"):  # as pandas has it
        return [*map(str, cells)] == ["0", "1"][: len(cells)]
    return not cells or (bool(names) and len({*cells}) == len(cells))


def _require_rows_of_workers(title: Any) -> None:
    if _role(title) == "machine":
        raise InputError(
            f"the rows are headed {brief(title)}, but each must be a worker's; "
            "transpose the table, or head them 'worker'"
        )


def _from_matrix(rows: Sequence[Any], workers: Any, machines: Any, how: Reading) -> Table:
    size = check_size(len(rows), MAX_MATRIX)
    if is_cells(rows[0]) and (width := len(rows[0])) != size:
        raise InputError(
            f"the matrix is not square: it has {plural(size, 'row')} of workers and "
            f"{plural(width, 'column')} of machines; if each row is one skill, {_SAY_COLUMNS}"
        )
    workers = _names(how.workers, "worker", size) or _names(workers, "worker", size, exact=False)
    machines = _names(how.machines, "machine", size) or _names(
        machines, "machine", size, exact=False
    )
    bits = []
    for worker, row in enumerate(rows):
        try:
            bits.append(skills.row_bits(_digits(row, worker, machines), worker, size))
        except InputError as error:
            who = f"for worker {brief(workers[worker])}, " if workers else ""
            raise InputError(who + error.cause) from None
    return skills.BitRows(tuple(bits)), workers, machines


def _digits(row: Any, worker: int, machines: Names) -> str:
    if isinstance(row, str):
        return unmarked(row)
    rule = f"row {worker + 1} must be a string or a list of 0s and 1s"
    if isinstance(row, Set | Mapping) or not isinstance(row, Iterable):
        raise InputError(f"{rule}, not {brief(row)}")
    cells = row.tolist() if hasattr(row, "tolist") else list(row)  # tolist is far quicker.
    with suppress(KeyError, TypeError):
        return "".join(map(_DIGITS.__getitem__, cells))
    column, cell = next((at, cell) for at, cell in enumerate(cells) if not _is_flag(cell))
    is_named = machines and column < len(machines) and machines[column] != column
    place = (
        f"machine {brief(machines[column])}" if machines and is_named else f"column {column + 1}"
    )
    raise InputError(f"{rule}, but {place} holds {brief(cell)}")


def _from_mapping(items: Sequence[tuple[Any, Any]], how: Reading) -> Table:
    """Each worker with their machines, or with their row of the matrix as a string."""
    workers, values = [worker for worker, _ in items], [own for _, own in items]
    if values and all(map(_is_bits, values)):
        return _from_matrix(values, workers, None, how._replace(workers=None))
    if how.workers is None and (title := next(filter(_role, workers), None)):
        raise InputError(
            f"{brief(title)} may be a column's title, but each key must be a worker; "
            "make a DataFrame of the columns, or list the workers with workers=[...]"
        )
    are_flags = all(is_cells(own) and len(own) > 1 and all(map(_is_flag, own)) for own in values)
    if values and (are_flags or any(hasattr(own, "items") for own in values)):
        raise InputError(
            f"the skills of {brief(workers[0])} may be flags or machines; give machines as a set, "
            "or flags as Factory(table.values(), workers=table)"
        )
    return _from_names(items, None, how, are_pairs=False)


def _from_names(
    rows: Iterable[Any], size: int | None, how: Reading, are_pairs: bool = True
) -> Table:
    """Number the names in the order of their roster, or else as they first appear."""
    known: dict[Any, list[Any]] = {}
    cells: set[str] = set()  # Any of these texts may stand for several machines.
    for worker, own in map(as_pair, rows):
        if isinstance(own, str) and how.separator:
            own = [name.strip() for name in own.split(how.separator) if name.strip()]
        elif isinstance(own, Set):
            own = sorted(own, key=brief)  # A set's own order may change from run to run.
        elif isinstance(own, str) or not isinstance(own, Iterable) or (are_pairs and is_name(own)):
            own = [] if own is None and not are_pairs else [own]
            cells.update(name for name in own if isinstance(name, str))
        names = [_name(name, f"a machine of {brief(worker)}") for name in own]
        known.setdefault(_name(worker, "a worker"), []).extend(names)
    people = _numbered(known, how.workers, "worker")
    found = dict.fromkeys(chain(*known.values()))
    for cell in sorted(cells - {*(how.machines or ())}):
        if _NOT_ONE_MACHINE.search(cell) or any(w != cell and w in found for w in cell.split()):
            raise InputError(
                f"{brief(cell)} may not be one machine; give separator=',' or the like if a cell "
                "lists any number of them, or list every name with machines=[...]"
            )
    tools = _numbered(found, how.machines, "machine")
    counted = (
        f"the names are of {plural(len(people), 'worker')} and {plural(len(tools), 'machine')}"
    )
    if size is None and len(people) != len(tools):
        raise InputError(
            f"the factory is not square: {counted}; to add those that have no skill, "
            "list them all with workers=[...] or machines=[...]"
        )
    size = check_size(len(people) if size is None else size, MAX_SPARSE)
    if max(len(people), len(tools)) > size:
        raise InputError(f"{counted}, but N is {size}")
    workers, machines = (
        (*names, *(f"unnamed {kind} {n + 1}" for n in range(len(names), size)))
        for names, kind in ((people, "worker"), (tools, "machine"))
    )
    return skills.store([[tools[m] for m in known.get(w, ())] for w in workers]), workers, machines


def _numbered(found: Iterable[Any], roster: Any, kind: str) -> dict[Any, int]:
    names = _names(found, kind, exact=False) if roster is None else _names(roster, kind)
    numbers = {name: number for number, name in enumerate(names or ())}
    if unlisted := [name for name in found if name not in numbers]:
        raise InputError(f"{kind} {brief(unlisted[0])} is not among the {kind}s listed")
    return numbers


def _names(roster: Any, kind: str, size: int | None = None, exact: bool = True) -> Names:
    """Only where the caller lists them, ``exact`` names may differ by case or spaces alone."""
    if roster is None:
        return None
    if isinstance(roster, str) or not isinstance(roster, Iterable):
        raise InputError(f"the {kind}s must be a list of names, not {brief(roster)}")
    names = tuple(_name(name, f"{kind} {number}") for number, name in enumerate(roster, 1))
    require_distinct(names, kind, exact)
    if size not in (None, len(names)):
        raise InputError(f"there are names for {plural(len(names), kind)}, but N is {size}")
    return names


def _name(name: Any, owner: str) -> Any:
    if not is_name(name):
        raise InputError(f"expected the name of {owner}, not {brief(name)}")
    return name.item() if hasattr(name, "item") else name


def _is_bits(row: Any) -> bool:
    return isinstance(row, str) and bool(row) and not row.strip("01 \t\r\n")


def _is_flag(cell: Any) -> bool:
    return is_name(cell) and cell in _DIGITS
