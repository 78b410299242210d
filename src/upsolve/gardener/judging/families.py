"""Test families. A case of size N has at most N*N cells, and takes O(N) steps to make."""

from collections import deque
from random import Random

from upsolve.core.contest import Family
from upsolve.gardener.judging.symmetry import SYMMETRIES, transformed
from upsolve.gardener.model import Crossing, Garden, Pair
from upsolve.gardener.solving import solver

_LONGEST_SIDE = 10  # times the size: enough for the contest's 1x100


def solvable(rng: Random, size: int) -> Garden:
    """Any possible garden, of any shape."""
    return _disguised(rng, _possible(rng, *_shape(rng, size), eagerness=rng.uniform(0.3, 0.8)))


def long_paths(rng: Random, size: int) -> Garden:
    """A square filled by nested diagonal paths: the most work for a walk, and no cell to spare."""
    return _disguised(rng, Garden(size, size, _parallel(size, size, axis=0)))


def short_paths(rng: Random, size: int) -> Garden:
    """A square with only neighbours paired: catches cells that are left bare."""
    ring, first = 4 * size, rng.randrange(2)
    pairs = [(courtier, (courtier + 1) % ring) for courtier in range(first, ring, 2)]
    return _disguised(rng, Garden(size, size, pairs))


def barely_possible(rng: Random, size: int) -> Garden:
    """One grid line is exactly full: catches paths that waste room."""
    rows, columns = _shape(rng, size)
    return _disguised(rng, _possible(rng, rows, columns, eagerness=0.5, peak=rows))


def barely_impossible(rng: Random, size: int) -> Garden:
    """No pairs cross, but one grid line is overfull by the least possible."""
    rows, columns = _shape(rng, size)
    peak = rows + 2 if columns > 1 else 0  # a single cell has no line
    return _disguised(rng, _swept(rng, rows, columns, eagerness=0.5, peak=peak))


def full_lines(rng: Random, size: int) -> Garden:
    """Every line across the garden is exactly full, so each path must hug the one before."""
    return _disguised(rng, _possible(rng, *_shape(rng, size), eagerness=1))


def single_lane(rng: Random, size: int) -> Garden:
    """One row or one column: the most courtiers, and the longest side."""
    return _disguised(rng, _possible(rng, 1, _longest(size, 1), eagerness=0.5))


def parallel_pairs(rng: Random, size: int) -> Garden:
    """All pairs are nested round one axis: catches ties in distance and the wrap past the last."""
    rows, columns = _shape(rng, size)
    axis = rng.randrange(rows + columns)
    return _disguised(rng, Garden(rows, columns, _parallel(rows, columns, axis)))


def one_crossing(rng: Random, size: int) -> Garden:
    """A possible garden with two nearby courtiers swapped: catches a test of parity alone."""
    case = _possible(rng, *_shape(rng, size), eagerness=0.6)
    ring = len(case.partners)
    while True:
        one = rng.randrange(ring)
        other = (one + rng.choice((1, 2, 2))) % ring
        swap = {one: other, other: one}
        pairs = [(swap.get(a, a), swap.get(b, b)) for a, b in case.pairs]
        swapped = Garden(case.rows, case.columns, pairs)
        if isinstance(solver.solve(swapped).reason, Crossing):
            return _disguised(rng, swapped)


def uncrossed(rng: Random, size: int) -> Garden:
    """No pairs cross, but room is left to chance."""
    rows, columns = _shape(rng, size)
    roomy = _swept(rng, rows + columns - 1, 1, eagerness=rng.uniform(0.4, 0.8))
    return _disguised(rng, Garden(rows, columns, roomy.pairs))


def uniform(rng: Random, size: int) -> Garden:
    """Any permutation at all, which is nearly always impossible."""
    rows, columns = _shape(rng, size)
    order = list(range(2 * (rows + columns)))
    rng.shuffle(order)
    return _disguised(rng, Garden(rows, columns, zip(order[0::2], order[1::2], strict=True)))


def _shape(rng: Random, size: int) -> tuple[int, int]:
    """Square, oblong or thin, with no more rows than columns."""
    rows = rng.choice((size, rng.randint(1, size), rng.randint(1, size), min(2, size)))
    return rows, _longest(size, rows)


def _longest(size: int, rows: int) -> int:
    return min(size * size // rows, _LONGEST_SIDE * size)


def _parallel(rows: int, columns: int, axis: int) -> list[Pair]:
    ring = 2 * (rows + columns)
    return [((axis + k) % ring, (axis - 1 - k) % ring) for k in range(rows + columns)]


def _possible(rng: Random, rows: int, columns: int, eagerness: float, peak: int = 0) -> Garden:
    """A sweep respects only the vertical lines, but a wide garden's other lines rarely fill."""
    while solver.solve(case := _swept(rng, rows, columns, eagerness, peak)).reason:
        pass
    return case


def _swept(rng: Random, rows: int, columns: int, eagerness: float, peak: int = 0) -> Garden:
    """Pair the courtiers from left to right, so that no pairs cross.

    Each one starts a path, with chance ``eagerness`` if there is room, or ends the nearest loose
    one. One vertical line is made to carry ``peak`` paths or more, even if it has no room for them.
    """
    ring = 2 * (rows + columns)
    arrivals = [(courtier, True) for courtier in range(ring - rows, ring)]  # True: by the top
    for column in range(columns):
        arrivals += rng.sample([(column, True), (ring - rows - 1 - column, False)], 2)
    arrivals += [(courtier, True) for courtier in range(columns, columns + rows)]
    peak_time = rows + 2 * rng.randint(1, max(1, columns - 1))

    loose: deque[int] = deque()  # from the bottom up
    pairs = []
    for time, (courtier, on_top) in enumerate(arrivals, 1):
        must_start = len(loose) <= max(0, peak - abs(time - peak_time))
        may_start = len(loose) < min(rows + 1, ring - time)
        if must_start or (may_start and rng.random() < eagerness):
            (loose.append if on_top else loose.appendleft)(courtier)
        else:
            pairs.append((loose.pop() if on_top else loose.popleft(), courtier))
    return Garden(rows, columns, pairs)


def _disguised(rng: Random, case: Garden) -> Garden:
    """The same garden, turned or mirrored, with its pairs listed in any order and either way."""
    pairs = [pair[:: rng.choice((1, -1))] for pair in case.pairs]
    rng.shuffle(pairs)
    return transformed(Garden(case.rows, case.columns, pairs), rng.choice(SYMMETRIES))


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
