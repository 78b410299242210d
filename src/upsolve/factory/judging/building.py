"""Factories with given component shapes: tidy ones to read, and scattered ones to test with."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from upsolve.factory.model import LONE_MACHINE, LONE_WORKER, Factory, Pair, Shape
from upsolve.factory.skills import BitRows


def totals(shapes: Sequence[Shape]) -> Shape:
    return sum(p for p, _ in shapes), sum(q for _, q in shapes)


def padded(shapes: Sequence[Shape], size: int = 0) -> list[Shape]:
    """Add lone workers and machines until both sides are equal, and at least ``size``."""
    workers, machines = totals(shapes)
    size = max(size, workers, machines)
    return [*shapes, *[LONE_WORKER] * (size - workers), *[LONE_MACHINE] * (size - machines)]


def tidy(shapes: Iterable[Shape]) -> Factory:
    """Each component as a staircase of skills, down the diagonal from the largest.

    >>> tidy([(1, 0), (2, 3)])
    Factory(['110', '011', '000'])
    """
    pairs: list[Pair] = []
    top = left = 0
    for p, q in sorted(shapes, key=lambda shape: (sum(shape), shape), reverse=True):
        pairs += [(top + w, left + m) for w, m in staircase(p, q)]
        top, left = top + p, left + q
    return Factory.from_pairs(top, pairs)


def staircase(p: int, q: int) -> Iterator[Pair]:
    """A spanning tree of a shape, with the longest path that one can have."""
    w = m = 0
    for _ in range(p + q - 1):
        yield w, m
        if w == p - 1 or (m <= w and m < q - 1):
            m += 1
        else:
            w += 1


def scattered(rng: Random, shapes: Sequence[Shape], fill: str | None = None) -> Factory:
    """Components of these shapes among shuffled workers and machines. N <= 10^4.

    ``fill`` sets each component's skills: "path", "tree", "half" or "full". None picks one.
    """
    fill = fill or rng.choice(["tree", "tree", "half", "full"])
    size, _ = totals(shapes)
    unused_workers, unused_machines = (rng.sample(range(size), size) for _ in range(2))
    rows = [0] * size
    for p, q in shapes:
        workers = [unused_workers.pop() for _ in range(p)]
        bits = [1 << unused_machines.pop() for _ in range(q)]
        for w, m in staircase(p, q) if fill == "path" else _random_tree(rng, p, q):
            rows[workers[w]] |= bits[m]
        if fill in ("half", "full") and p > 1 and q > 1:
            machines = sum(bits)
            for worker in workers:
                rows[worker] |= machines if fill == "full" else machines & rng.getrandbits(size)
    return Factory._from_skills(BitRows(tuple(rows)))


def _random_tree(rng: Random, p: int, q: int) -> Iterator[Pair]:
    """Add the members in random order, each with a skill that joins it to an earlier one."""
    if p and q:
        yield 0, 0
        workers = machines = 1
        while left := p - workers + q - machines:
            if rng.randrange(left) < p - workers:
                yield workers, rng.randrange(machines)
                workers += 1
            else:
                yield rng.randrange(workers), machines
                machines += 1
