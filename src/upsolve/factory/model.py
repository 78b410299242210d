"""The rules of Freeform Factory.

skill      a (worker, machine) pair: this worker can run this machine
lesson     a new skill
day        the workers arrive in some order, and each takes any free machine that they know
safe       no day leaves a machine idle
component  workers and machines that skills connect; a lone worker or machine is one too
shape      a component's numbers of workers and of machines; balanced if the two are equal
group      components with as many workers as machines in all, whose workers learn all its machines
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Self

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import as_integer, unexpected
from upsolve.core.puzzle import Drawable
from upsolve.core.wording import abridge, brief_repr, plural, quote
from upsolve.factory.skills import MAX_MATRIX, BitRows, Skills, store

MAX_SPARSE = 10**6

Pair = tuple[int, int]  # a worker and a machine
Row = str | Iterable[int]
Shape = tuple[int, int]  # a number of workers and a number of machines

LONE_WORKER, LONE_MACHINE = (1, 0), (0, 1)


@dataclass(frozen=True, init=False, repr=False)
class Factory:
    """N workers and N machines. Row w has a 1 for each machine that worker w knows; N <= 10^4.

    The rows may be strings or lists, or come as a NumPy array or a pandas DataFrame.

    >>> Factory(["11", "01"]) == Factory([[1, 1], [0, 1]])
    True
    >>> Factory(["11", "0"])
    Traceback (most recent call last):
    upsolve.core.errors.InputError: row 2 has 1 digit, but N is 2
    """

    size: int
    skills: Skills

    def __init__(self, rows: Iterable[Row]) -> None:
        rows = list(_table_rows(rows, "a factory takes a list of rows"))
        size = check_size(len(rows), MAX_MATRIX)
        bits = (row_bits(_row_digits(row, worker), worker, size) for worker, row in enumerate(rows))
        self.__dict__.update(size=size, skills=BitRows(tuple(bits)))

    @classmethod
    def from_pairs(cls, size: int, pairs: Iterable[Iterable[int]]) -> Self:
        """A factory of N <= 10^6 from its (worker, machine) skills. Repeats are harmless.

        >>> Factory.from_pairs(2, [(0, 0), (0, 1), (1, 1), (0, 0)])
        Factory(['11', '01'])
        """
        size = check_size(as_integer(size, "N"), MAX_SPARSE)
        known: list[list[int]] = [[] for _ in range(size)]
        for pair in _table_rows(pairs, "expected (worker, machine) pairs"):
            worker, machine = _checked_pair(pair, size)
            known[worker].append(machine)
        return cls._from_skills(store(known))

    @classmethod
    def _from_skills(cls, skills: Skills) -> Self:
        """Build a factory with no checks, from skills that are known to be valid."""
        factory = cls.__new__(cls)
        factory.__dict__.update(size=len(skills.rows), skills=skills)
        return factory

    @property
    def rows(self) -> tuple[str, ...]:
        """The matrix, as strings of 0 and 1. N <= 10^4."""
        if not isinstance(self.skills, BitRows):
            raise _too_large(self.size, MAX_MATRIX)
        return tuple(f"{row:0{self.size}b}"[::-1] for row in self.skills.rows)

    @property
    def skill_count(self) -> int:
        return self.skills.total()

    def pairs(self) -> Iterator[Pair]:
        """Every skill, in order."""
        return ((w, m) for w in range(self.size) for m in self.skills.known(w))

    def knows(self, worker: int, machine: int) -> bool:
        return self.skills.knows(*_checked_pair((worker, machine), self.size))

    def taught(self, lessons: Iterable[Pair]) -> Self:
        """The factory after some lessons. Linear in the skills and the lessons.

        >>> Factory(["11", "01"]).taught([(1, 0)])
        Factory(['11', '11'])
        """
        lessons = _table_rows(lessons, "expected (worker, machine) pairs")
        return self.from_pairs(self.size, chain(self.pairs(), lessons))

    def __repr__(self) -> str:
        if self.size <= 50:
            return f"Factory({list(self.rows)})"
        return f"<Factory of {self.size} workers with {plural(self.skill_count, 'skill')}>"


class Group(NamedTuple):
    """Some workers and some machines, each in order: a component, or a group of components."""

    workers: tuple[int, ...]
    machines: tuple[int, ...]

    @property
    def shape(self) -> Shape:
        return len(self.workers), len(self.machines)


@dataclass(frozen=True)
class Result(Drawable):
    """A plan that makes the factory safe with ``answer`` lessons.

    ``grouping`` has the shapes that go together. ``groups`` names their workers and machines.
    """

    case: Factory
    answer: int
    grouping: tuple[tuple[Shape, ...], ...]

    __repr__ = brief_repr

    @property
    def reason(self) -> None:
        """Every factory can be made safe."""
        return None

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        """The square blocks of the trained factory, in the order of their first workers."""
        unused: defaultdict[Shape, list[Group]] = defaultdict(list)
        for component in components(self.case):
            unused[component.shape].append(component)
        groups = (_union([unused[shape].pop() for shape in shapes]) for shapes in self.grouping)
        return tuple(sorted(groups))

    def lessons(self) -> Iterator[Pair]:
        """The ``answer`` lessons, group by group. They come lazily, as there can be billions."""
        for group in self.groups:
            yield from self.case.skills.missing(*group)


def components(factory: Factory) -> list[Group]:
    """The components in the order of their first machines, then the lone workers. Near linear.

    >>> for component in components(Factory(["110", "000", "010"])):
    ...     print(component)
    Group(workers=(0, 2), machines=(0, 1))
    Group(workers=(), machines=(2,))
    Group(workers=(1,), machines=())
    """
    worker_roots, machine_roots = factory.skills.roots()
    workers, machines = _members_by_root(worker_roots), _members_by_root(machine_roots)
    found = [Group(tuple(workers.get(root, ())), tuple(own)) for root, own in machines.items()]
    return found + [Group((worker,), ()) for worker in workers.get(None, ())]


def component_shapes(factory: Factory) -> list[Shape]:
    """The components' shapes, sorted. This is quicker than listing their members."""
    worker_roots, machine_roots = factory.skills.roots()
    workers, machines = [0] * factory.size, [0] * factory.size
    for root in machine_roots:
        machines[root] += 1
    shapes = []
    for worker_root in worker_roots:
        if worker_root is None:
            shapes.append((1, 0))
        else:
            workers[worker_root] += 1
    shapes += [shape for shape in zip(workers, machines, strict=True) if shape[1]]
    shapes.sort()
    return shapes


def _members_by_root(roots: Iterable[int | None]) -> dict[int | None, list[int]]:
    members = defaultdict(list)
    for member, root in enumerate(roots):
        members[root].append(member)
    return members


def _union(parts: list[Group]) -> Group:
    workers = sorted([worker for part in parts for worker in part.workers])
    machines = sorted([machine for part in parts for machine in part.machines])
    return Group(tuple(workers), tuple(machines))


def check_size(size: int, limit: int) -> int:
    if size < 1:
        raise InputError(f"N must be at least 1, not {abridge(size)}")
    if size > limit:
        raise _too_large(size, limit)
    return size


def _too_large(size: int, limit: int) -> LimitError:
    form = "a matrix" if limit == MAX_MATRIX else "skill pairs"
    return LimitError(f"N is {abridge(size)}, past the limit of {limit} for {form}")


def _quoted(value: object) -> str:
    try:
        return quote(repr(value))
    except ValueError:  # Python refuses to print an integer of over 4300 digits.
        return "a value of thousands of digits"


def _table_rows(table: Any, expected: str) -> Iterator[Any]:
    # Iterating over a pandas DataFrame would give its column labels.
    rows: Iterable[Any] = table.to_numpy() if hasattr(table, "to_numpy") else table
    with suppress(TypeError):
        if not isinstance(rows, str | bytes):
            return iter(rows)
    raise InputError(f"{expected}, not {_quoted(table)}")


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


def _row_digits(row: Row, worker: int) -> str:
    if isinstance(row, str):
        return row
    try:
        # An array's own tolist is far quicker than its iterator.
        cells = row.tolist() if hasattr(row, "tolist") else row
        if isinstance(cells, Set | Mapping):  # A set such as {0, 1} names machines, not digits.
            raise TypeError
        return "".join(map({0: "0", 1: "1"}.__getitem__, cells))
    except (KeyError, TypeError):
        cause = f"row {worker + 1} must be a string or a list of 0s and 1s, not {_quoted(row)}"
        raise InputError(cause) from None


def _checked_pair(pair: Iterable[int], size: int) -> Pair:
    try:
        worker, machine = pair
    except (TypeError, ValueError):
        raise InputError(f"expected a (worker, machine) pair, not {_quoted(pair)}") from None
    if type(worker) is not int or type(machine) is not int:
        worker, machine = as_integer(worker, "a worker"), as_integer(machine, "a machine")
    if not (0 <= worker < size and 0 <= machine < size):
        shown = f"({abridge(worker)}, {abridge(machine)})"
        raise InputError(f"workers and machines go from 0 to {size - 1}, not {shown}")
    return worker, machine
