"""The brute force and the published dynamic program. Their callbacks let ``explain`` watch them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, product
from math import prod

from upsolve.factory.model import Factory, Group, Pair, Result, Shape, component_shapes, components

MAX_BRUTE_SIZE = 4
MAX_SUBSETS_SIZE = 100
MAX_SUBSETS = 100_000

# This takes a function that lists a balanced subset, then its workers and its least cost.
OnBalanced = Callable[[Callable[[], Counter[Shape]], int, int], None] | None


def brute(case: Factory, on_try: Callable[[Sequence[Pair]], None] | None = None) -> Result:
    """Try the sets of lessons by size, and play every day after each. O(2^(N^2)) sets."""
    everyone = range(case.size)
    skills = set(case.pairs())
    unknown = [pair for pair in product(everyone, everyone) if pair not in skills]
    plans = (plan for count in range(len(unknown) + 1) for plan in combinations(unknown, count))
    for lessons in plans:  # The last plan teaches everything, so one of them works.
        if on_try:
            on_try(lessons)
        if _every_day_goes_well(case.size, skills.union(lessons)):
            break
    parts = components(case)
    grouping = tuple(
        tuple(part.shape for part in parts if _is_within(part, group))
        for group in components(case.taught(lessons))
    )
    return Result(case, len(lessons), grouping)


def _every_day_goes_well(size: int, skills: set[Pair]) -> bool:
    @cache
    def goes_well(to_come: frozenset[int], free: frozenset[int]) -> bool:
        options = {w: [m for m in free if (w, m) in skills] for w in to_come}
        return all(options.values()) and all(
            goes_well(to_come - {w}, free - {m}) for w in to_come for m in options[w]
        )

    return goes_well(frozenset(range(size)), frozenset(range(size)))


def _is_within(part: Group, group: Group) -> bool:
    return set(part.workers) <= set(group.workers) and set(part.machines) <= set(group.machines)


def subset_count(case: Factory) -> int:
    """How many subsets its components have, when those of one shape count as alike."""
    return prod(count + 1 for count in Counter(component_shapes(case)).values())


def subsets_fit(case: Factory) -> bool:
    return case.size <= MAX_SUBSETS_SIZE and subset_count(case) <= MAX_SUBSETS


def subsets(case: Factory, on_balanced: OnBalanced = None) -> Result:
    """Add components one by one to an open group, which may close whenever it is balanced.

    ``costs[used][closed]`` is the least cost of the closed groups, when they hold ``closed``
    workers and the rest of ``used`` is the open group. O(subsets * shapes * N).
    """
    lattice = _Lattice(Counter(component_shapes(case)))
    infinite = case.size**2 + 1
    costs = [[0] + [infinite] * case.size]
    for used in range(1, len(lattice.totals)):
        before = [costs[smaller] for _, smaller in lattice.removals(used)]
        row = list(map(min, *before)) if len(before) > 1 else before[0].copy()
        workers, machines = lattice.totals[used]
        if workers == machines:
            row[workers] = min(row[closed] + (workers - closed) ** 2 for closed in range(workers))
            if on_balanced:
                on_balanced(partial(lattice.members, used), workers, row[workers])
        costs.append(row)
    grouping = tuple(_retrace(lattice, costs, case.size))
    return Result(case, costs[-1][case.size] - case.skill_count, grouping)


class _Lattice:
    """The subsets of a multiset of shapes. Mixed-radix numbering puts each before its supersets."""

    def __init__(self, counts: Counter[Shape]) -> None:
        self.totals = [(0, 0)]  # each subset's workers and machines
        self._digits: list[tuple[Shape, int, int]] = []
        for (p, q), count in counts.items():
            unit = len(self.totals)
            self._digits.append(((p, q), unit, unit * (count + 1)))
            self.totals = [(w + k * p, m + k * q) for k in range(count + 1) for w, m in self.totals]

    def members(self, subset: int) -> Counter[Shape]:
        return +Counter({s: subset % period // unit for s, unit, period in self._digits})

    def removals(self, subset: int) -> list[tuple[Shape, int]]:
        """Each shape in a subset, with the subset that has one fewer of it."""
        return [(s, subset - unit) for s, unit, period in self._digits if subset % period >= unit]


def _retrace(
    lattice: _Lattice, costs: Sequence[Sequence[int]], workers: int
) -> Iterator[tuple[Shape, ...]]:
    """The groups behind the table's last entry, from the last closed to the first."""
    used = len(costs) - 1
    while used:
        row = costs[used]
        closed = next(c for c in range(workers) if row[c] + (workers - c) ** 2 == row[workers])
        group = []
        while lattice.totals[used] != (closed, closed):
            shape, used = next(
                (shape, smaller)
                for shape, smaller in lattice.removals(used)
                if costs[smaller][closed] == row[closed]
            )
            group.append(shape)
        yield tuple(group)
        workers = closed
