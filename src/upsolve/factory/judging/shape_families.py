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


def one_giant(rng: Random, size: int) -> list[Shape]:
    """One huge lopsided component, among small ones with up to six different imbalances."""
    return _with_giants(rng, size, _few_excesses(rng, size), giants=1)


def several_giants(rng: Random, size: int) -> list[Shape]:
    """Two or three huge components, which may share a group, among small ones."""
    return _with_giants(rng, size, _few_excesses(rng, size), giants=rng.randint(2, 3))


def giant_among_many_imbalances(rng: Random, size: int) -> list[Shape]:
    """One huge lopsided component, among small ones with every imbalance up to some limit."""
    widest = rng.randint(1, max(1, min(isqrt(size), 16)))
    return _with_giants(rng, size, [*range(-widest, 0), *range(1, widest + 1)], giants=1)


def _few_excesses(rng: Random, size: int) -> list[int]:
    """Up to three values of p - q with each sign."""
    widest = max(3, min(isqrt(2 * size), 48))
    return [
        sign * gap
        for sign in (1, -1)
        for gap in rng.sample(range(1, rng.randint(3, widest) + 1), rng.randint(1, 3))
    ]


def _with_giants(rng: Random, size: int, excesses: list[int], giants: int) -> list[Shape]:
    """Small shapes with these values of p - q, which leave a giant's worth of one side unused."""
    heaviest, spare = rng.choice([5, 10, 20]), rng.randint(size // 20, size // 2)
    shapes: list[Shape] = []
    for _ in range(giants - 1):
        length = rng.randint(size // 20, size // 6) + 1
        width = rng.randint(1, length)
        shapes.append(rng.choice([(length, width), (width, length)]))
    shapes = _fill(size, shapes)
    workers, machines = shapes.pop()
    while True:
        # Lean towards a surplus until the gap between the sides is wide enough.
        excess = max(rng.choices(excesses, k=3 if machines - workers < spare else 1))
        weight = rng.randint(1, heaviest)
        p, q = weight + max(excess, 0), weight + max(-excess, 0)
        if p >= workers or q >= machines:
            shapes.append((workers, machines))
            return rng.choice([shapes, [(q, p) for p, q in shapes]])
        shapes.append((p, q))
        workers, machines = workers - p, machines - q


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
