"""Properties of points in the plane, and of intervals, circles and boxes."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate, combinations, islice, pairwise
from operator import le, lt
from random import Random
from typing import Any

from upsolve.formats.properties.runs import DRAWS, Property, Run

Row = tuple[Any, ...]
_MOST_ROWS = 200  # Some properties compare every two rows.


def _convex(turn: int) -> Property:
    def holds(run: Run) -> bool:
        """It always turns the same way, and goes round once."""
        points = list(run.rows)
        sides = [(c - a, d - b) for (a, b), (c, d) in pairwise(points + points[:2])]
        turns = all(turn * (a * d - b * c) > 0 for (a, b), (c, d) in pairwise(sides))
        return turns and sum(s < (0, 0) < t for s, t in pairwise(sides)) == 1

    def mend(run: Run, rng: Random) -> None:
        """Points on an ellipse, or if rounding spoils that, the polygon with the shortest sides."""
        count, ((left, right), (bottom, top)) = len(run.columns[0]), run.ranges
        zero = run.columns[0][0] * 0  # This keeps the values' type.
        for reach in (3, 10, 100, 10**4, 10**9)[rng.randrange(4) :]:
            width, height = (int(min(span, reach * count)) for span in (right - left, top - bottom))
            phase = rng.random()
            angles = [math.tau * (phase + (i + rng.random() / 2) / count) for i in range(count)]
            xs = [round(width * (1 + math.cos(angle)) / 2) for angle in angles]
            ys = [round(height * (1 + math.sin(turn * angle)) / 2) for angle in angles]
            if holds(Run([xs, ys])):
                break
        else:
            xs, ys = (values[::turn] for values in _tightest_polygon(count))
        for column, values, (low, high) in zip(run.columns, (xs, ys), run.ranges, strict=True):
            start = max(low, min(-(max(values) // 2), high - max(values)))
            column[:] = [zero + start + value for value in values]

    return Property("nnt", holds, mend)


def _tightest_polygon(count: int) -> tuple[list[int], list[int]]:
    rings = ((x, r - abs(x)) for r in range(1, count + 2) for x in range(1 - r, r + 1))
    half = list(islice((side for side in rings if math.gcd(*side) == 1), (count + 1) // 2))
    sides = sorted(half + [(-x, -y) for x, y in half], key=lambda side: math.atan2(*side[::-1]))
    xs, ys = (list(accumulate(steps))[:count] for steps in zip(*sides, strict=True))
    left, bottom = min(xs), min(ys)
    return [x - left for x in xs], [y - bottom for y in ys]


def _turn(p: Row, q: Row, r: Row) -> Any:
    """It is positive if the way from p through q to r turns left."""
    return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])


def _meet(p: Row, q: Row, r: Row, s: Row) -> bool:
    """Whether the segments pq and rs have a point in common."""
    if max(p, q) < min(r, s) or max(r, s) < min(p, q):
        return False
    return bool(_turn(p, q, r) * _turn(p, q, s) <= 0 and _turn(r, s, p) * _turn(r, s, q) <= 0)


def _is_polygon(run: Run) -> bool:
    """It goes round counter-clockwise, and only neighbouring sides meet."""
    points = list(run.rows)
    sides = list(pairwise(points + points[:1]))
    return sum(_turn((0, 0), p, q) for p, q in sides) > 0 and not any(
        _meet(*sides[i], *sides[j])
        for i, j in combinations(range(len(sides)), 2)
        if 1 < j - i < len(sides) - 1
    )


def _mend_polygon(run: Run, rng: Random) -> None:
    """The points are moved off common lines, and sorted round their centre."""
    _NONCOLLINEAR.mend(run, rng)
    x, y = (sum(column) / len(column) for column in run.columns)
    run.replace(sorted(run.rows, key=lambda point: math.atan2(point[1] - y, point[0] - x)))


def _is_off_lines(point: Row, others: Sequence[Row]) -> bool:
    """Whether it lies on none of the others, and on no line through two of them."""
    steps = [(Fraction(x - point[0]), Fraction(y - point[1])) for x, y in others]
    return point not in others and len({y / x if x else None for x, y in steps}) == len(others)


def _avoids(before: Callable[[Any, Any], bool]) -> Callable[[Row, Sequence[Row]], bool]:
    """A row is an interval ``l r``, a circle ``x y r`` or a box ``left bottom right top``."""

    def are_apart(a: Row, b: Row) -> bool:
        if len(a) == 3:
            return before((a[2] + b[2]) ** 2, (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)
        half = len(a) // 2
        return any(before(a[half + i], b[i]) or before(b[half + i], a[i]) for i in range(half))

    return lambda row, others: all(are_apart(row, other) for other in others)


def _placed(signature: str, fits: Callable[[Row, Sequence[Row]], bool]) -> Property:
    """Each row must fit among the rows before it."""

    def holds(run: Run) -> bool:
        rows = list(run.rows)
        return all(fits(row, rows[:at]) for at, row in enumerate(rows))

    def mend(run: Run, rng: Random) -> None:
        rows, is_point = list(run.rows), signature == "nnt"
        for at, row in enumerate(rows):
            for turn in range(3 * DRAWS):
                if fits(rows[at], rows[:at]):
                    break
                rows[at] = _moved(row, run.ranges, is_point, turn, rng)
            else:
                return
        run.replace(rows)

    return Property(signature, holds, mend, _MOST_ROWS)


def _moved(row: Row, ranges: Sequence[Row], is_point: bool, turn: int, rng: Random) -> Row:
    """With each turn the shape moves further, and it soon shrinks to leave room for others."""

    def within(value: Any, column: int) -> Any:
        return max(ranges[column][0], min(ranges[column][1], value))

    def shifted(column: int, room: Any) -> Any:
        low, high = ranges[column]
        down, up = (int(max(0, min(gap, 4**turn))) for gap in (row[column] - low, high - room))
        return row[column] + rng.randint(-down, up)

    if is_point or len(row) == 3:
        radius = [within(min(r, r // 2**turn + 1), 2) for r in row[2:]]
        return shifted(0, row[0]), shifted(1, row[1]), *radius
    half = len(row) // 2
    sizes = [row[half + i] - row[i] for i in range(half)]
    sizes = [min(size, size // 2**turn + 1) for size in sizes]
    starts = [shifted(i, row[i] + size) for i, size in enumerate(sizes)]
    return *starts, *(within(starts[i] + size, half + i) for i, size in enumerate(sizes))


_NONCOLLINEAR = _placed("nnt", _is_off_lines)
OF_SHAPES = {
    "disjoint": _placed("nn{1,3}t", _avoids(lt)),
    "nonoverlapping": _placed("nn{1,3}t", _avoids(le)),
    "noncollinear": _NONCOLLINEAR,
    "polygon": Property("nnt", _is_polygon, _mend_polygon, _MOST_ROWS),
    "convex": _convex(1),
    "clockwise": _convex(-1),
}
