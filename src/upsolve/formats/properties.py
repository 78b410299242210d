"""Properties of a whole list or graph. Each can check its values, and mend them.

Mending changes as little as it easily can. So it both repairs what a cut has broken, and turns
random values into legal ones. It may fail, and whoever mends checks afterwards.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, chain, combinations, islice, pairwise
from operator import ge, gt, le, lt
from random import Random
from typing import Any, NamedTuple

_DRAWS = 12  # This many random values are tried for a repeated one.


@dataclass
class Run:
    """A property's arguments in one run of their loop. Mending changes ``columns`` in place."""

    columns: list[list[Any]]
    vertices: range = range(0)  # A permutation's values start where these do.
    ranges: tuple[tuple[Any, Any], ...] = ()  # For mending: each column's least and greatest value.
    draw: Callable[[int, int], Any] = lambda column, row: None  # For mending: a new value.

    @property
    def rows(self) -> Iterator[tuple[Any, ...]]:
        return zip(*self.columns, strict=True)

    def replace(self, rows: list[tuple[Any, ...]]) -> None:
        if len(rows) == len(self.columns[0]):
            for column, values in zip(self.columns, zip(*rows, strict=True), strict=False):
                column[:] = values

    @property
    def is_graph(self) -> bool:
        return all(min(c) in self.vertices and max(c) in self.vertices for c in self.columns if c)


class Property(NamedTuple):
    signature: str  # As in ``expressions.py``, but "v" is the number of vertices and "?" anything.
    holds: Callable[[Run], bool]
    mend: Callable[[Run, Random], None]


class Components:
    """Disjoint sets, with path halving."""

    def __init__(self) -> None:
        self._above: dict[int, int] = {}

    def find(self, vertex: int) -> int:
        above = self._above
        while vertex in above:
            above[vertex] = above.get(above[vertex], above[vertex])
            vertex = above[vertex]
        return vertex

    def join(self, u: int, v: int) -> bool:
        """Whether they were apart."""
        u, v = self.find(u), self.find(v)
        if u != v:
            self._above[max(u, v)] = min(u, v)
        return u != v


def _mend_distinct(run: Run, rng: Random) -> None:
    rows = list(run.rows)
    used, seen = set(rows), set()
    low, high = run.ranges[-1]
    steps = range(low, high + 1) if isinstance(rows[0][-1], int) else range(0)
    walks: dict[tuple[Any, ...], Iterator[int]] = {}
    for at, row in enumerate(rows):
        if row in seen:
            drawn = (tuple(run.draw(c, at) for c in range(len(row))) for _ in range(_DRAWS))
            walked = ((*row[:-1], last) for last in walks.setdefault(row[:-1], iter(steps)))
            rows[at] = next((new for new in chain(drawn, walked) if new not in used), row)
            used.add(rows[at])
        seen.add(rows[at])
    run.replace(rows)


def _ordered(follows: Callable[[Any, Any], bool]) -> Property:
    def mend(run: Run, rng: Random) -> None:
        if follows in (lt, gt):
            _mend_distinct(run, rng)
        run.replace(sorted(run.rows, reverse=follows in (gt, ge)))

    return Property("?+t", lambda run: all(follows(*pair) for pair in pairwise(run.rows)), mend)


def _is_permutation(run: Run) -> bool:
    (values,), first = run.columns, run.vertices.start
    wanted = range(first, first + len(values))
    return all(map(wanted.__contains__, values)) and len(set(values)) == len(values)


def _mend_permutation(run: Run, rng: Random) -> None:
    """Each value becomes its rank."""
    (values,) = run.columns
    order = sorted(range(len(values)), key=lambda at: (values[at], rng.random()))
    for rank, at in enumerate(order, run.vertices.start):
        values[at] = rank


def edges_of(run: Run) -> list[tuple[Any, ...]]:
    """The edges of a list of pairs, or of parents. The root's parent is left out or no vertex."""
    if len(run.columns) == 2:
        return list(run.rows)
    (parents,) = run.columns
    children = run.vertices[len(parents) < len(run.vertices) :]
    return [edge for edge in zip(parents, children, strict=False) if edge[0] in run.vertices]


def _joins(run: Run) -> int:
    """How many edges a spanning forest has."""
    join = Components().join
    return sum(join(u, v) for u, v in edges_of(run))


def _is_tree(run: Run) -> bool:
    count, rows = len(run.vertices), len(run.columns[0])
    is_whole = rows == count - 1 or (len(run.columns) == 1 and rows == count)
    return is_whole and _is_forest(run) and len(edges_of(run)) == count - 1


def _is_forest(run: Run) -> bool:
    return (len(run.columns) == 1 or run.is_graph) and _joins(run) == len(edges_of(run))


def _is_connected(run: Run) -> bool:
    needed = len(run.vertices) - 1
    return len(run.columns[0]) >= needed and run.is_graph and _joins(run) == needed


def _mend_connected(run: Run, rng: Random) -> None:
    """Edges that close a cycle are moved to join the components."""
    if len(run.columns) == 1:
        return _mend_parents(run, rng)
    parts, edges = Components(), list(run.rows)
    spare = [at for at, edge in enumerate(edges) if not parts.join(*edge)]
    apart = [vertex for vertex in run.vertices[1:] if parts.find(vertex) == vertex]
    for at, vertex in zip(reversed(spare), apart, strict=False):
        edges[at] = rng.randrange(run.vertices.start, vertex), vertex
    return run.replace(edges)


def _mend_parents(run: Run, rng: Random) -> None:
    """The first vertex is the root. One whose parent would close a cycle gets another."""
    (parents,), parts, first = run.columns, Components(), run.vertices.start
    children = run.vertices[len(parents) < len(run.vertices) :]
    for at, child in enumerate(children[: len(parents)]):
        if child == first:
            parents[at] = min(run.ranges[0][0], first - 1)
        elif parents[at] not in run.vertices or not parts.join(parents[at], child):
            other = rng.randrange(first, child)
            parents[at] = first if parts.find(other) == parts.find(child) else other
            parts.join(parents[at], child)


def _is_simple(run: Run) -> bool:
    pairs = {(u, v) if u < v else (v, u) for u, v in run.rows if u != v}
    return len(pairs) == len(run.columns[0])


def _mend_simple(run: Run, rng: Random) -> None:
    edges, seen = list(run.rows), set()
    used = {(min(edge), max(edge)) for edge in edges}
    unused = (pair for pair in combinations(run.vertices, 2) if pair not in used)
    for at, (u, v) in enumerate(edges if len(run.vertices) > 1 else ()):
        if u == v or (min(u, v), max(u, v)) in seen:
            drawn = (tuple(sorted(rng.sample(run.vertices, 2))) for _ in range(_DRAWS))
            edges[at] = next(chain((pair for pair in drawn if pair not in used), unused), (u, v))
            used.add(edges[at])
        seen.add((min(edges[at]), max(edges[at])))
    run.replace(edges)


def _is_acyclic(run: Run) -> bool:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for u, v in run.rows:
        sorter.add(v, u)
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True


def _mend_acyclic(run: Run, rng: Random) -> None:
    _mend_simple(run, rng)
    rank = {vertex: rng.random() for vertex in run.vertices}
    run.replace([tuple(sorted(edge, key=lambda v: rank.get(v, 0))) for edge in run.rows])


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


def _square(run: Run) -> list[list[Any]]:
    (cells,) = run.columns
    if cells and isinstance(cells[0], str):
        return [list(row) for row in cells]
    side = math.isqrt(len(cells)) or 1
    return [cells[at : at + side] for at in range(0, len(cells), side)]


def _is_symmetric(run: Run) -> bool:
    square = _square(run)
    return square == [list(column) for column in zip(*square, strict=False)]


def _mend_symmetric(run: Run, rng: Random) -> None:
    square, (cells,) = _square(run), run.columns
    if all(len(row) == len(square) for row in square):
        for i, j in combinations(range(len(square)), 2):
            square[j][i] = square[i][j]
        cells[:] = map("".join, square) if isinstance(cells[0], str) else chain(*square)


# When several apply to one list, they mend it in this order.
PROPERTIES = {
    "tree": Property("vn+t", _is_tree, _mend_connected),
    "forest": Property("vn+t", _is_forest, _mend_connected),
    "connected": Property("vnnt", _is_connected, _mend_connected),
    "simple": Property("vnnt", _is_simple, _mend_simple),
    "distinct": Property("?+t", lambda r: len(set(r.rows)) == len(r.columns[0]), _mend_distinct),
    "acyclic": Property("vnnt", _is_acyclic, _mend_acyclic),
    "permutation": Property("nt", _is_permutation, _mend_permutation),
    "increasing": _ordered(lt),
    "nondecreasing": _ordered(le),
    "decreasing": _ordered(gt),
    "nonincreasing": _ordered(ge),
    "convex": _convex(1),
    "clockwise": _convex(-1),
    "symmetric": Property("?t", _is_symmetric, _mend_symmetric),
}


def is_on_graph(op: str) -> bool:
    """Whether the property's first argument is the number of vertices."""
    return op in PROPERTIES and PROPERTIES[op].signature.startswith("v")
