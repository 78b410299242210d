"""Lists of component shapes that are hard to group.

Each family gives exactly ``size`` workers and ``size`` machines, for any size from 1 up.
"""

from collections.abc import Iterable
from math import isqrt
from random import Random

from upsolve.factory.model import Shape


def distinct_shapes(rng: Random, size: int) -> list[Shape]:
    """Most of the smallest unbalanced shapes, once each, so that few subsets are alike."""
    return _fill(size, [shape for shape in _smallest_first(rng, size) if rng.randrange(5)])


def distinct_shapes_with_fillers(rng: Random, size: int) -> list[Shape]:
    """Distinct shapes, and too few lone workers and machines to pad them all."""
    fillers = max(1, size // 50)
    return [(0, 1), (1, 0)] * fillers + distinct_shapes(rng, size - fillers)


def no_opposite_differences(rng: Random, size: int) -> list[Shape]:
    """Even surpluses of workers and odd surpluses of machines, so that pairs do not balance."""
    shapes = _smallest_first(rng, size)
    return _fill(size, [(p, q) for p, q in shapes if (p > q) == ((p - q) % 2 == 0)])


def three_partition(rng: Random, size: int) -> list[Shape]:
    """Equal deficits of workers that each need three surpluses; an exact split may not exist."""
    return _bins_and_items(rng, size, heaviest=1)


def weighted_three_partition(rng: Random, size: int) -> list[Shape]:
    """Three-partition with components of mixed sizes, so that the choice of triples matters too."""
    return _bins_and_items(rng, size, heaviest=max(2, _capacity(size) // 8))


def few_large_components(rng: Random, size: int) -> list[Shape]:
    """About sqrt(N) components with unrelated sides, which balance only in larger groups."""
    longest = isqrt(4 * size)
    sides = [(rng.randint(1, longest), rng.randint(1, longest)) for _ in range(4 * longest)]
    return _fill(size, sides)


def _smallest_first(rng: Random, size: int) -> list[Shape]:
    """More unbalanced shapes than fit in the factory, smallest first, with ties shuffled."""
    shapes: list[Shape] = []
    total = 2
    while total**3 < 24 * size:
        total += 1
        level = [(p, total - p) for p in range(1, total) if 2 * p != total]
        rng.shuffle(level)
        shapes += level
    return shapes


def _fill(size: int, candidates: Iterable[Shape]) -> list[Shape]:
    """Each candidate that leaves room on both sides, then one component for what is left."""
    shapes = []
    workers = machines = size
    for p, q in candidates:
        if p < workers and q < machines:
            shapes.append((p, q))
            workers -= p
            machines -= q
    return [*shapes, (workers, machines)] if size else []


def _capacity(size: int) -> int:
    return isqrt(9 * size) // 2


def _bins_and_items(rng: Random, size: int, heaviest: int) -> list[Shape]:
    """Bins that lack workers, and three times as many items that have them to spare.

    A component's weight is its shorter side. A balanced component takes up any room left over.
    """
    capacity = max(3, _capacity(size))
    for bins in range(size // (capacity + 2 * heaviest + 2), 0, -1):
        gaps = [-capacity] * bins + _items(rng, bins, capacity)
        weights = [rng.randint(1, heaviest) for _ in gaps]
        shapes = [(w + max(gap, 0), w + max(-gap, 0)) for w, gap in zip(weights, gaps, strict=True)]
        room = size - sum(p for p, _ in shapes)
        if room >= 0:
            return shapes + _fill(room, [])
    return _fill(size, [])


def _items(rng: Random, bins: int, capacity: int) -> list[int]:
    """Numbers between a quarter and a half of the capacity, whose sum fills all the bins."""
    least = min(capacity // 4 + 1, capacity // 3)
    most = max((capacity - 1) // 2, (capacity + 2) // 3)
    items = [rng.randint(least, most) for _ in range(3 * bins)]
    excess = sum(items) - bins * capacity
    while excess:
        step = 1 if excess > 0 else -1
        index = rng.randrange(len(items))
        if least <= items[index] - step <= most:
            items[index] -= step
            excess -= step
    return items
