"""Two ways to store who knows what, with the few operations that depend on the choice.

Up to the limit for a matrix, a worker's row is one big integer, so that a dense factory costs no
Python step per skill. Past that limit N^2 bits are too many, so a row is a sorted tuple. The choice
depends only on N, so equal factories are stored alike.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import as_integer, unexpected
from upsolve.core.wording import abridge, brief, plural

MAX_MATRIX = 10**4
MAX_SPARSE = 10**6

# The union-find root of each worker and of each machine. A root is one machine of the component,
# so a worker with no skill has None.
Roots = tuple[list[int | None], list[int]]
Numbers = Mapping[str, int]  # the number of each worker, or machine, whose name is text


class BitRows(NamedTuple):
    """Bit m of a worker's row says whether they know machine m."""

    rows: tuple[int, ...]

    def total(self) -> int:
        return sum(map(int.bit_count, self.rows))

    def degree(self, worker: int) -> int:
        return self.rows[worker].bit_count()

    def knows(self, worker: int, machine: int) -> bool:
        return bool(self.rows[worker] >> machine & 1)

    def known(self, worker: int) -> Iterable[int]:
        return _ones(self.rows[worker])

    def missing(self, workers: Iterable[int], machines: Sequence[int]) -> Iterator[tuple[int, int]]:
        wanted = _mask(machines)
        return ((w, m) for w in workers for m in _ones(wanted & ~self.rows[w]))

    def first_choices(self) -> list[int | None]:
        """What each worker gets, if they arrive in order and take their first free machine."""
        free = (1 << len(self.rows)) - 1
        choices: list[int | None] = []
        for row in self.rows:
            options = row & free
            first = options & -options
            free ^= first
            choices.append(first.bit_length() - 1 if first else None)
        return choices

    def roots(self) -> Roots:
        """Union-find that removes all the machines of a component from a row in one step.

        After its first pass for a row, each pass of the inner loop joins two components. So there
        are fewer than 2N passes in all, however many skills there are.
        """
        parent = list(range(len(self.rows)))
        masks: dict[int, int] = {}  # the machines of each root's component
        for row in self.rows:
            if row:
                root = _find(parent, row.bit_length() - 1)
                joined = masks.get(root) or 1 << root
                while row := row & ~joined:
                    other = _find(parent, row.bit_length() - 1)
                    parent[other] = root
                    joined |= masks.pop(other, 0) or 1 << other
                masks[root] = joined
        _flatten(parent)
        return [parent[row.bit_length() - 1] if row else None for row in self.rows], parent

    def shapes(self) -> list[tuple[int, int]]:
        """Each component's numbers of workers and machines, sorted. Quadratic, so for few rows."""
        shapes = []
        parts: dict[int, int] = {}  # each component's machines, and its number of workers
        known = 0
        for row in self.rows:
            if not row:
                shapes.append((1, 0))
                continue
            workers = 1
            if row & known:
                for machines in [*parts]:
                    if machines & row:
                        row |= machines
                        workers += parts.pop(machines)
            parts[row] = workers
            known |= row
        shapes += [(0, 1)] * (len(self.rows) - known.bit_count())
        for machines, workers in parts.items():
            shapes.append((workers, machines.bit_count()))
        shapes.sort()
        return shapes


class SparseRows(NamedTuple):
    """A worker's row lists the machines that they know, in order."""

    rows: tuple[tuple[int, ...], ...]

    def total(self) -> int:
        return sum(map(len, self.rows))

    def degree(self, worker: int) -> int:
        return len(self.rows[worker])

    def knows(self, worker: int, machine: int) -> bool:
        row = self.rows[worker]
        place = bisect_left(row, machine)
        return place < len(row) and row[place] == machine

    def known(self, worker: int) -> Iterable[int]:
        return self.rows[worker]

    def missing(self, workers: Iterable[int], machines: Sequence[int]) -> Iterator[tuple[int, int]]:
        for worker in workers:
            known = set(self.rows[worker])
            yield from ((worker, machine) for machine in machines if machine not in known)

    def first_choices(self) -> list[int | None]:
        """What each worker gets, if they arrive in order and take their first free machine."""
        taken: set[int | None] = set()
        choices = []
        for row in self.rows:
            choices.append(next((machine for machine in row if machine not in taken), None))
            taken.add(choices[-1])
        return choices

    def roots(self) -> Roots:
        """Union-find, with one step for each skill."""
        parent = list(range(len(self.rows)))
        for row in self.rows:
            if len(row) > 1:
                root = _find(parent, row[0])
                for machine in row[1:]:
                    parent[_find(parent, machine)] = root
        _flatten(parent)
        return [parent[row[0]] if row else None for row in self.rows], parent


Skills = BitRows | SparseRows


def check_size(size: int, limit: int) -> int:
    if size < 1:
        raise InputError(f"N must be at least 1, not {abridge(size)}")
    if size > limit:
        form = "a matrix" if limit == MAX_MATRIX else "skill pairs"
        raise LimitError(f"N is {abridge(size)}, past the limit of {limit} for {form}")
    return size


def row_bits(row: str, worker: int, size: int) -> int:
    """A row of 0s and 1s, perhaps with spaces between them, as a bit for each machine."""
    if not row.isascii() or row.encode().translate(None, b"01"):
        row = "".join(row.split())
        if rest := row.lstrip("01"):
            place = f"row {worker + 1}, column {len(row) - len(rest) + 1}"
            raise unexpected(rest[0], f"0 or 1 in {place}")
    if len(row) != size:
        raise InputError(f"row {worker + 1} has {plural(len(row), 'digit')}, but N is {size}")
    return int(row[::-1], 2)


def store(known: Sequence[Iterable[int]]) -> Skills:
    """Skills from each worker's machines, in any order and with any repeats."""
    if len(known) <= MAX_MATRIX:
        return BitRows(tuple(map(_mask, known)))
    return SparseRows(tuple(tuple(sorted(set(machines))) for machines in known))


def numbered_skills(pairs: Iterable[Any], size: int, workers: Numbers, machines: Numbers) -> Skills:
    known: list[list[int]] = [[] for _ in range(size)]
    for pair in pairs:
        worker, machine = numbered_pair(pair, size, workers, machines)
        known[worker].append(machine)
    return store(known)


def numbered_pair(pair: Any, size: int, workers: Numbers, machines: Numbers) -> tuple[int, int]:
    """A pair of numbers from 0, of their digits, or of names that are text."""
    worker, machine = pair if type(pair) is tuple and len(pair) == 2 else as_pair(pair)
    if type(worker) is not int or type(machine) is not int:
        worker, machine = _number(worker, workers, "worker"), _number(machine, machines, "machine")
    if not (0 <= worker < size and 0 <= machine < size):
        shown = f"({abridge(worker)}, {abridge(machine)})"
        raise InputError(f"workers and machines go from 0 to {size - 1}, not {shown}")
    return worker, machine


def as_pair(pair: Any) -> tuple[Any, Any]:
    if not isinstance(pair, str | Mapping):
        with suppress(TypeError, ValueError):
            worker, machine = pair
            return worker, machine
    raise InputError(f"expected a (worker, machine) pair, not {brief(pair)}")


def is_numeral(cell: Any) -> bool:
    """Whether it stands for a number, rightly or not."""
    return not isinstance(cell, str) or bool(re.fullmatch("-?[0-9]{1,18}", cell))


def _number(member: Any, numbers: Numbers, kind: str) -> int:
    if not isinstance(member, str):
        return as_integer(member, f"a {kind}")
    if member in numbers:
        return numbers[member]
    if numbers or not is_numeral(member):
        raise InputError(f"there is no {kind} named {brief(member)}")
    return int(member)


def _find(parent: list[int], machine: int) -> int:
    while (above := parent[machine]) != machine:
        parent[machine] = parent[above]  # path splitting
        machine = above
    return machine


def _flatten(parent: list[int]) -> None:
    for machine, above in enumerate(parent):
        if parent[above] != above:
            parent[machine] = _find(parent, above)


def _mask(machines: Iterable[int]) -> int:
    mask = 0
    for machine in machines:
        mask |= 1 << machine
    return mask


def _ones(mask: int) -> Iterator[int]:
    digits = bin(mask)[::-1]
    place = -1
    while (place := digits.find("1", place + 1)) >= 0:
        yield place
