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
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Self

from upsolve.core.numerals import as_integer
from upsolve.core.puzzle import Drawable
from upsolve.core.wording import brief_repr, plural
from upsolve.factory.skills import (
    MAX_MATRIX,
    MAX_SPARSE,
    BitRows,
    Skills,
    check_size,
    numbered_pair,
    numbered_skills,
)

Pair = tuple[int, int]  # a worker and a machine
Row = str | Iterable[Any]
Roster = Iterable[Hashable] | None  # everyone's names, in order
Shape = tuple[int, int]  # a number of workers and a number of machines

LONE_WORKER, LONE_MACHINE = (1, 0), (0, 1)

_FEW_ROWS = 12  # Up to this many, merging rows directly is quicker than a union-find.


@dataclass(frozen=True, init=False, repr=False)
class Factory:
    """N workers and N machines. Row w has a 1 for each machine that worker w knows; N <= 10^4.

    The rows may be strings or lists, or come as a NumPy array, a pandas DataFrame or from
    ``csv.reader``. A mapping from workers to their machines, or (worker, machine) pairs of names,
    will do too. Names are kept in ``workers`` and ``machines``, and do not affect equality. Pass
    those two to name a plain matrix, or to add workers and machines that have no skill.

    A table that could be misread is refused. Then ``columns`` gives the titles of its worker and
    machine columns, or their positions if it has no header, and ``separator`` splits a cell that
    lists several machines.

    >>> Factory(["11", "01"]) == Factory([[1, 1], [0, 1]])
    True
    >>> Factory({"Ann": ["lathe", "drill"], "Bo": ["drill"]}).machines
    ('lathe', 'drill')
    >>> Factory(["11", "0"])
    Traceback (most recent call last):
    upsolve.core.errors.InputError: row 2 has 1 digit, but N is 2
    """

    size: int
    skills: Skills

    def __init__(
        self,
        rows: Iterable[Row] | Mapping[Any, Any],
        *,
        workers: Roster = None,
        machines: Roster = None,
        columns: Sequence[Hashable] | None = None,
        separator: str | None = None,
    ) -> None:
        from upsolve.factory import tables  # The command starts faster without it.

        how = tables.Reading(workers, machines, columns, separator)
        self.__dict__.update(self._from_table(*tables.read_table(rows, how)).__dict__)

    @classmethod
    def from_pairs(
        cls,
        size: int | Iterable[Iterable[Any]] | None = None,
        pairs: Iterable[Iterable[Any]] | None = None,
        *,
        workers: Roster = None,
        machines: Roster = None,
        columns: Sequence[Hashable] | None = None,
        separator: str | None = None,
    ) -> Self:
        """A factory of N <= 10^6 from its (worker, machine) skills. Repeats are harmless.

        After a ``size``, whole numbers count from 0. With no size, every value is a name.

        >>> Factory.from_pairs(2, [(0, 0), (0, 1), (1, 1), (0, 0)])
        Factory(['11', '01'])
        >>> Factory.from_pairs([(101, "lathe"), (102, "drill")]).workers
        (101, 102)
        """
        from upsolve.factory import tables

        if pairs is None and isinstance(size, Iterable):
            size, pairs = None, size
        if size is not None:
            size = check_size(as_integer(size, "N"), MAX_SPARSE)  # type: ignore[arg-type]
        how = tables.Reading(workers, machines, columns, separator)
        return cls._from_table(*tables.read_pairs(pairs, size, how))

    @classmethod
    def _from_skills(cls, skills: Skills) -> Self:
        """Build a factory with no checks, from skills that are known to be valid."""
        factory = cls.__new__(cls)
        fields = factory.__dict__
        fields["size"], fields["skills"] = len(skills.rows), skills
        return factory

    @classmethod
    def _from_table(
        cls, skills: Skills, workers: Sequence[Hashable] | None, machines: Sequence[Hashable] | None
    ) -> Self:
        factory = cls._from_skills(skills)
        for side, names in (("workers", workers), ("machines", machines)):
            if names is not None:
                factory.__dict__[side] = names
        return factory

    @cached_property
    def workers(self) -> Sequence[Hashable]:
        """Each worker's name, or their number if the input had no names."""
        return range(self.size)

    @cached_property
    def machines(self) -> Sequence[Hashable]:
        """Each machine's name, or its number if the input had no names."""
        return range(self.size)

    @property
    def rows(self) -> tuple[str, ...]:
        """The matrix, as strings of 0 and 1. N <= 10^4."""
        check_size(self.size, MAX_MATRIX)
        return tuple(f"{row:0{self.size}b}"[::-1] for row in self.skills.rows)

    @property
    def skill_count(self) -> int:
        return self.skills.total()

    def pairs(self) -> Iterator[Pair]:
        """Every skill, in order."""
        return ((w, m) for w in range(self.size) for m in self.skills.known(w))

    def knows(self, worker: int | str, machine: int | str) -> bool:
        """Whether the worker knows the machine. Each is a number from 0, or a name that is text."""
        return self.skills.knows(*numbered_pair((worker, machine), self.size, *self._numbers))

    def taught(self, lessons: Iterable[Iterable[Any]]) -> Self:
        """The factory after some lessons, given as for ``knows``. Linear in skills and lessons.

        >>> Factory(["11", "01"]).taught([(1, 0)])
        Factory(['11', '11'])
        """
        from upsolve.factory import tables

        pairs = chain(self.pairs(), tables.pair_rows(lessons, tables.Reading(self.workers)))
        skills = numbered_skills(pairs, self.size, *self._numbers)
        return self._from_table(skills, self.workers, self.machines)

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        """The number of each worker, and of each machine, whose name is text."""
        sides = (() if isinstance(s, range) else s for s in (self.workers, self.machines))
        return [{name: n for n, name in enumerate(s) if isinstance(name, str)} for s in sides]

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


class NamedGroup(NamedTuple):
    """A group, with its workers and machines by name."""

    workers: tuple[Hashable, ...]
    machines: tuple[Hashable, ...]


@dataclass(frozen=True, init=False)
class Result(Drawable):
    """A plan that makes the factory safe with ``answer`` lessons.

    ``grouping`` has the shapes that go together. ``groups`` numbers their workers and machines,
    and ``named_groups`` names them.
    """

    case: Factory
    answer: int
    grouping: tuple[tuple[Shape, ...], ...]

    def __init__(self, case: Factory, answer: int, grouping: tuple[tuple[Shape, ...], ...]) -> None:
        fields = self.__dict__  # A frozen dataclass's own __init__ takes three times as long.
        fields["case"], fields["answer"], fields["grouping"] = case, answer, grouping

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

    @cached_property
    def named_groups(self) -> tuple[NamedGroup, ...]:
        """The ``groups``, with the factory's names in place of numbers."""
        worker, machine = self.case.workers.__getitem__, self.case.machines.__getitem__
        return tuple(
            NamedGroup(tuple(map(worker, group.workers)), tuple(map(machine, group.machines)))
            for group in self.groups
        )

    def named_lessons(self) -> Iterator[tuple[Hashable, Hashable]]:
        """The ``lessons``, with the factory's names in place of numbers."""
        workers, machines = self.case.workers, self.case.machines
        return ((workers[worker], machines[machine]) for worker, machine in self.lessons())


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
    if factory.size <= _FEW_ROWS and type(factory.skills) is BitRows:
        return factory.skills.shapes()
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
