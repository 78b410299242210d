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
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from upsolve.core.errors import InputError
from upsolve.core.numerals import as_integer
from upsolve.core.puzzle import Drawable
from upsolve.core.wording import brief_repr, plural, quote
from upsolve.factory.entries import (
    Pair,
    Row,
    check_size,
    checked_pair,
    row_bits,
    row_digits,
    too_large,
)
from upsolve.factory.skills import MAX_MATRIX, BitRows, Skills, store

MAX_SPARSE = 10**6

Shape = tuple[int, int]


@dataclass(frozen=True, init=False, repr=False)
class Factory:
    """N workers and N machines. Row w has a 1 for each machine that worker w knows; N <= 10^4.

    >>> Factory(["11", "01"]) == Factory([[1, 1], [0, 1]])
    True
    >>> Factory(["11", "0"])
    Traceback (most recent call last):
    upsolve.core.errors.InputError: row 2 has 1 digit, but N is 2
    """

    size: int
    skills: Skills

    def __init__(self, rows: Iterable[Row]) -> None:
        if isinstance(rows, str | bytes) or not isinstance(rows, Iterable):
            raise InputError(f"a factory takes a list of rows, not {quote(repr(rows))}")
        rows = list(rows)
        size = check_size(len(rows), MAX_MATRIX)
        bits = (row_bits(row_digits(row, worker), worker, size) for worker, row in enumerate(rows))
        self.__dict__.update(size=size, skills=BitRows(tuple(bits)))

    @classmethod
    def from_pairs(cls, size: int, pairs: Iterable[Iterable[int]]) -> Self:
        """A factory of N <= 10^6 from its (worker, machine) skills. Repeats are harmless.

        >>> Factory.from_pairs(2, [(0, 0), (0, 1), (1, 1), (0, 0)])
        Factory(['11', '01'])
        """
        size = check_size(as_integer(size, "N"), MAX_SPARSE)
        if not isinstance(pairs, Iterable):
            raise InputError(f"expected (worker, machine) pairs, not {quote(repr(pairs))}")
        known: list[list[int]] = [[] for _ in range(size)]
        for pair in pairs:
            worker, machine = checked_pair(pair, size)
            known[worker].append(machine)
        return cls._from_skills(store(known))

    @classmethod
    def _from_skills(cls, skills: Skills) -> Self:
        """For this package's own code, whose skills are valid already."""
        factory = cls.__new__(cls)
        factory.__dict__.update(size=len(skills.rows), skills=skills)
        return factory

    @property
    def rows(self) -> tuple[str, ...]:
        """The matrix, as strings of 0 and 1. N <= 10^4."""
        if not isinstance(self.skills, BitRows):
            raise too_large(self.size, MAX_MATRIX)
        return tuple(f"{row:0{self.size}b}"[::-1] for row in self.skills.rows)

    @property
    def skill_count(self) -> int:
        return self.skills.total()

    def pairs(self) -> Iterator[Pair]:
        """Every skill, in order."""
        return ((w, m) for w in range(self.size) for m in self.skills.known(w))

    def knows(self, worker: int, machine: int) -> bool:
        return self.skills.knows(*checked_pair((worker, machine), self.size))

    def taught(self, lessons: Iterable[Pair]) -> Self:
        """The factory after some lessons. It takes a step for each skill and each lesson.

        >>> Factory(["11", "01"]).taught([(1, 0)])
        Factory(['11', '11'])
        """
        return self.from_pairs(self.size, [*self.pairs(), *lessons])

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
    """The components by their first machines, then the lone workers. Near linear.

    >>> for component in components(Factory(["110", "000", "010"])):
    ...     print(component)
    Group(workers=(0, 2), machines=(0, 1))
    Group(workers=(), machines=(2,))
    Group(workers=(1,), machines=())
    """
    worker_leaders, machine_leaders = factory.skills.leaders()
    workers, machines = _followers(worker_leaders), _followers(machine_leaders)
    led = [Group(tuple(workers.get(leader, ())), tuple(own)) for leader, own in machines.items()]
    return led + [Group((worker,), ()) for worker in workers.get(None, ())]


def component_shapes(factory: Factory) -> list[Shape]:
    """The components' shapes in sorted order: all that a solver needs, and quicker to find."""
    worker_leaders, machine_leaders = factory.skills.leaders()
    workers, machines = [0] * factory.size, [0] * factory.size
    for leader in machine_leaders:
        machines[leader] += 1
    shapes = []
    for own_leader in worker_leaders:
        if own_leader is None:
            shapes.append((1, 0))
        else:
            workers[own_leader] += 1
    shapes += [shape for shape in zip(workers, machines, strict=True) if shape[1]]
    shapes.sort()
    return shapes


def _followers(leaders: Iterable[int | None]) -> dict[int | None, list[int]]:
    followers = defaultdict(list)
    for member, leader in enumerate(leaders):
        followers[leader].append(member)
    return followers


def _union(parts: list[Group]) -> Group:
    workers = sorted([worker for part in parts for worker in part.workers])
    machines = sorted([machine for part in parts for machine in part.machines])
    return Group(tuple(workers), tuple(machines))
