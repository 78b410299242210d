"""Test families. A random matrix is one component, so most cases start from their shapes."""

from collections.abc import Callable, Iterable
from functools import wraps
from math import gcd, isqrt
from random import Random

from upsolve.core.contest import Family
from upsolve.factory.judging import shape_families
from upsolve.factory.judging.building import padded, scattered, totals
from upsolve.factory.model import LONE_MACHINE, LONE_WORKER, Factory, Shape
from upsolve.factory.skills import BitRows


def _from_shapes(make: Callable[[Random, int], list[Shape]]) -> Callable[[Random, int], Factory]:
    @wraps(make)
    def family(rng: Random, size: int) -> Factory:
        return scattered(rng, make(rng, size))

    return family


def extreme(rng: Random, size: int) -> Factory:
    """No skills, all skills, or one full row or column and nothing else."""
    everything = (1 << size) - 1
    rows = rng.choice([[0] * size, [everything] * size, [1] * size, [everything] + [0] * size])
    return Factory._from_skills(BitRows(tuple(rows[:size])))


def safe(rng: Random, size: int) -> Factory:
    """Complete squares, shuffled: the answer is 0."""
    return scattered(rng, _squares(rng, size), "full")


def barely_unsafe(rng: Random, size: int) -> Factory:
    """A safe factory with one skill added or taken away."""
    skills = safe(rng, size).skills
    assert isinstance(skills, BitRows)
    rows, worker = list(skills.rows), rng.randrange(size)
    machines = list(skills.known(worker) if rng.getrandbits(1) else range(size))
    rows[worker] ^= 1 << rng.choice(machines)
    return Factory._from_skills(BitRows(tuple(rows)))


def long_path(rng: Random, size: int) -> Factory:
    """One thin component in shuffled order: catches components that are only partly explored."""
    length = max(1, size - rng.randint(0, 2))
    return scattered(rng, padded([(length, length)], size), "path")


def dense(rng: Random, size: int) -> Factory:
    """Every skill is known with chance 1/2."""
    return Factory._from_skills(BitRows(tuple(rng.getrandbits(size) for _ in range(size))))


def very_sparse(rng: Random, size: int) -> Factory:
    """0.3 to 0.8 random skills a worker: mostly lone workers and machines."""
    return _random_skills(rng, size, 30, 80)


def critical(rng: Random, size: int) -> Factory:
    """0.8 to 1.3 random skills a worker, where components are at their most varied."""
    return _random_skills(rng, size, 80, 130)


def sparse(rng: Random, size: int) -> Factory:
    """1.3 to 3 random skills a worker: one giant component and some tiny ones."""
    return _random_skills(rng, size, 130, 300)


@_from_shapes
def unbalanced(rng: Random, size: int) -> list[Shape]:
    """Small components with unequal sides and few lone ones: catches greedy grouping."""
    longest = rng.randint(3, max(3, isqrt(min(size, 100)) + 1))
    shapes: list[Shape] = []
    workers = machines = 0
    for _ in range(size):
        low, high = sorted(rng.sample(range(1, longest + 1), 2))
        p, q = (low, high) if workers > machines else (high, low)
        if max(workers + p, machines + q) <= size - size // 12:
            shapes.append((p, q))
            workers, machines = workers + p, machines + q
    return padded(shapes, size)


@_from_shapes
def most_subsets(rng: Random, size: int) -> list[Shape]:
    """The worst case for the subsets method: 43008 subsets of components at N = 25."""
    worst = [(1, 1), (1, 2), (2, 1), *[LONE_WORKER] * 5, *[LONE_MACHINE] * 6, (1, 1), (1, 1)]
    worst += [(1, 3), (2, 2), (3, 1), (1, 4), (4, 1), (3, 2)]
    more = ((p, total - p) for total in range(5, isqrt(size) + 3) for p in range(1, total))
    return _either_way(rng, padded(_fitting([*worst, *more], size), size))


@_from_shapes
def one_large_group(rng: Random, size: int) -> list[Shape]:
    """Many components that balance only all together: catches a cap on a group's members."""
    few = rng.randint(1, min(3, isqrt(size)))
    many = max(1, (size - few) // (few + 1))
    while gcd(few, many) > 1:
        many -= 1
    return _trap(rng, size, [(many + 1, 1)] * few + [(1, few + 1)] * many)


@_from_shapes
def lone_pair_trap(rng: Random, size: int) -> list[Shape]:
    """A lone worker and a lone machine that must not be paired with each other."""
    return _trap(rng, size, [LONE_WORKER, LONE_MACHINE, (2, 1), (2, 3)])


@_from_shapes
def mirror_trap(rng: Random, size: int) -> list[Shape]:
    """Shapes (1, 2) and (2, 1) that must not be paired with each other."""
    return _trap(rng, size, [(1, 2), (2, 1), (3, 2), (3, 4)])


@_from_shapes
def padding_trap(rng: Random, size: int) -> list[Shape]:
    """The largest component must not be padded with lone workers or machines."""
    return _trap(rng, size, [LONE_WORKER, (1, 3), (3, 2)] * 2)


@_from_shapes
def smallest_partner_trap(rng: Random, size: int) -> list[Shape]:
    """The largest component must not get the smallest partner that balances it."""
    return _trap(rng, size, [*[LONE_WORKER] * 3, (1, 3), (1, 4), (2, 1), (3, 2)])


def _trap(rng: Random, size: int, shapes: list[Shape]) -> list[Shape]:
    """Fill up to ``size`` with balanced components. They stand alone, so the trap remains."""
    spare = size - totals(shapes)[0]
    if spare < 0:  # The case is too small, so keep the shapes that fit.
        return padded(_fitting(rng.sample(shapes, len(shapes)), size), size)
    return _either_way(rng, shapes) + _squares(rng, spare)


def _fitting(shapes: Iterable[Shape], size: int) -> list[Shape]:
    """Each shape in turn that still leaves both sides within ``size``."""
    chosen = []
    workers = machines = 0
    for p, q in shapes:
        if max(workers + p, machines + q) <= size:
            chosen.append((p, q))
            workers, machines = workers + p, machines + q
    return chosen


def _either_way(rng: Random, shapes: list[Shape]) -> list[Shape]:
    return rng.choice([shapes, [(q, p) for p, q in shapes]])


def _squares(rng: Random, size: int) -> list[Shape]:
    squares = []
    while size:
        side = rng.randint(1, size)
        squares.append((side, side))
        size -= side
    return squares


def _random_skills(rng: Random, size: int, least: int, most: int) -> Factory:
    """``least`` and ``most`` are skills for each 100 workers."""
    count = (size * rng.randint(least, most) + 50) // 100
    pairs = [(rng.randrange(size), rng.randrange(size)) for _ in range(count)]
    return Factory.from_pairs(size, pairs)


FAMILIES = tuple(
    Family(make)
    for make in (
        extreme,
        safe,
        barely_unsafe,
        long_path,
        dense,
        very_sparse,
        critical,
        sparse,
        unbalanced,
        most_subsets,
        one_large_group,
        lone_pair_trap,
        mirror_trap,
        padding_trap,
        smallest_partner_trap,
        _from_shapes(shape_families.distinct_shapes),
        _from_shapes(shape_families.distinct_shapes_with_fillers),
        _from_shapes(shape_families.no_opposite_differences),
        _from_shapes(shape_families.three_partition),
        _from_shapes(shape_families.weighted_three_partition),
        _from_shapes(shape_families.few_large_components),
    )
)

EXTRA_FAMILIES = tuple(
    Family(_from_shapes(make))
    for make in (
        shape_families.one_giant,
        shape_families.several_giants,
        shape_families.giant_among_many_imbalances,
    )
)
