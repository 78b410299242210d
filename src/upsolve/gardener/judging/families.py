"""Test families. A case of size N has at most N*N cells, and takes O(N) steps to make."""

from collections import deque
from random import Random

from upsolve.core.contest import Family
from upsolve.gardener.model import Crossing, Garden
from upsolve.gardener.solving import solver

SYMMETRIES = range(8)  # the ways to turn or mirror a garden, which keep it possible or impossible
_MOST_STRETCH = 10  # A side is at most this many times the size, which allows the contest's 1x100.


def solvable(rng: Random, size: int) -> Garden:
    """Any possible garden, of any shape."""
    return _shuffled(rng, _possible(rng, *_shape(rng, size), open_chance=rng.uniform(0.3, 0.8)))


def long_paths(rng: Random, size: int) -> Garden:
    """A square filled by nested diagonal paths: the most work for a walk, and no cell to spare."""
    return _shuffled(rng, _nested(size, size, axis=0))


def short_paths(rng: Random, size: int) -> Garden:
    """A square with only neighbours paired: catches cells that are left bare."""
    ring, first = 4 * size, rng.randrange(2)
    pairs = [(courtier, (courtier + 1) % ring) for courtier in range(first, ring, 2)]
    return _shuffled(rng, Garden(size, size, pairs))


def barely_possible(rng: Random, size: int) -> Garden:
    """One grid line is exactly full: catches paths that waste room."""
    rows, columns = _shape(rng, size)
    return _shuffled(rng, _possible(rng, rows, columns, open_chance=0.5, peak=rows))


def barely_impossible(rng: Random, size: int) -> Garden:
    """No pairs cross, but one grid line is overfull by the least possible."""
    rows, columns = _shape(rng, size)
    peak = rows + 2 if columns > 1 else 0  # A single cell has no line to overfill.
    return _shuffled(rng, _swept(rng, rows, columns, open_chance=0.5, peak=peak))


def full_lines(rng: Random, size: int) -> Garden:
    """Every line across the garden is exactly full, so each path must hug the one before."""
    return _shuffled(rng, _possible(rng, *_shape(rng, size), open_chance=1))


def single_lane(rng: Random, size: int) -> Garden:
    """One row or one column: the most courtiers, and the longest side."""
    return _shuffled(rng, _possible(rng, 1, _longest(size, 1), open_chance=0.5))


def parallel_pairs(rng: Random, size: int) -> Garden:
    """All pairs are nested round one axis: catches ties in distance and the wrap past the last."""
    rows, columns = _shape(rng, size)
    return _shuffled(rng, _nested(rows, columns, axis=rng.randrange(rows + columns)))


def one_crossing(rng: Random, size: int) -> Garden:
    """A possible garden with two nearby courtiers swapped: catches a test of parity alone."""
    case = _possible(rng, *_shape(rng, size), open_chance=0.6)
    ring = len(case.partners)
    while True:
        one = rng.randrange(ring)
        variant = swapped(case, one, (one + rng.choice((1, 2, 2))) % ring)
        if isinstance(solver.solve(variant).reason, Crossing):
            return _shuffled(rng, variant)


def uncrossed(rng: Random, size: int) -> Garden:
    """No pairs cross, but room is left to chance."""
    rows, columns = _shape(rng, size)
    roomy = _swept(rng, rows + columns - 1, 1, open_chance=rng.uniform(0.4, 0.8))
    return _shuffled(rng, Garden(rows, columns, roomy.pairs))


def uniform(rng: Random, size: int) -> Garden:
    """Any permutation at all, which is nearly always impossible."""
    rows, columns = _shape(rng, size)
    order = list(range(2 * (rows + columns)))
    rng.shuffle(order)
    return _shuffled(rng, Garden(rows, columns, zip(order[0::2], order[1::2], strict=True)))


def _shape(rng: Random, size: int) -> tuple[int, int]:
    """Square, oblong or thin, with no more rows than columns."""
    rows = rng.choice((size, rng.randint(1, size), rng.randint(1, size), min(2, size)))
    return rows, _longest(size, rows)


def _longest(size: int, rows: int) -> int:
    return min(size * size // rows, _MOST_STRETCH * size)


def _nested(rows: int, columns: int, axis: int) -> Garden:
    ring = 2 * (rows + columns)
    pairs = [((axis + k) % ring, (axis - 1 - k) % ring) for k in range(rows + columns)]
    return Garden(rows, columns, pairs)


def _possible(rng: Random, rows: int, columns: int, open_chance: float, peak: int = 0) -> Garden:
    """Sweep again until no horizontal line is overfull. In a wide garden, that is rarely needed."""
    while solver.solve(case := _swept(rng, rows, columns, open_chance, peak)).reason:
        pass
    return case


def _swept(rng: Random, rows: int, columns: int, open_chance: float, peak: int = 0) -> Garden:
    """Pair the courtiers from left to right, so that no pairs cross.

    A courtier opens a path, with chance ``open_chance`` if the vertical line has room, or else
    closes the nearest open one. One line is made to carry at least ``peak`` paths, room or not.
    """
    ring = 2 * (rows + columns)
    # The courtiers in the order of the sweep, each with whether it lies above the open paths.
    arrivals = [(courtier, True) for courtier in range(ring - rows, ring)]
    for column in range(columns):
        arrivals += rng.sample([(column, True), (ring - rows - 1 - column, False)], 2)
    arrivals += [(courtier, True) for courtier in range(columns, columns + rows)]
    peak_time = rows + 2 * rng.randint(1, max(1, columns - 1))

    waiting: deque[int] = deque()  # the courtiers whose paths are open, from the bottom up
    pairs = []
    for time, (courtier, on_top) in enumerate(arrivals, 1):
        must_open = len(waiting) <= max(0, peak - abs(time - peak_time))
        may_open = len(waiting) < min(rows + 1, ring - time)
        if must_open or (may_open and rng.random() < open_chance):
            (waiting.append if on_top else waiting.appendleft)(courtier)
        else:
            pairs.append((waiting.pop() if on_top else waiting.popleft(), courtier))
    return Garden(rows, columns, pairs)


def _shuffled(rng: Random, case: Garden) -> Garden:
    """The same garden, turned or mirrored, with its pairs listed in any order and either way."""
    pairs = [pair[:: rng.choice((1, -1))] for pair in case.pairs]
    rng.shuffle(pairs)
    return transformed(Garden(case.rows, case.columns, pairs), rng.choice(SYMMETRIES))


def transformed(case: Garden, symmetry: int) -> Garden:
    """Mirror left to right if ``symmetry`` is odd, then make ``symmetry // 2`` quarter turns."""
    rows, columns, ring = case.rows, case.columns, len(case.partners)
    turns, mirrored = divmod(symmetry, 2)
    sign, shift = (-1, columns - 1) if mirrored else (1, 0)
    for _ in range(turns):  # The right side becomes the top.
        rows, columns, shift = columns, rows, shift - columns
    pairs = (((sign * a + shift) % ring, (sign * b + shift) % ring) for a, b in case.pairs)
    return Garden(rows, columns, pairs)


def swapped(case: Garden, one: int, other: int) -> Garden:
    """The garden in which two courtiers have changed places."""
    swap = {one: other, other: one}
    pairs = [(swap.get(a, a), swap.get(b, b)) for a, b in case.pairs]
    return Garden(case.rows, case.columns, pairs)


FAMILIES = tuple(
    Family(make)
    for make in (
        solvable,
        long_paths,
        short_paths,
        barely_possible,
        barely_impossible,
        full_lines,
        single_lane,
        parallel_pairs,
        one_crossing,
        uncrossed,
        uniform,
    )
)
