"""The least reduced cost that a group of each pattern can have, at given prices."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from upsolve.factory.model import Shape
from upsolve.factory.solving.columns.knapsack import MAX_ENTRIES, Ints, Item, Knapsack, TooMany
from upsolve.factory.solving.columns.pricing import Prices
from upsolve.factory.solving.plans import Bounds, Group, imbalance

Floats = NDArray[np.float64]

MAX_NEW_GROUPS = 40  # of one pattern, in one round


def blended_costs(
    patterns: Ints, classes: Sequence[Sequence[Shape]], prices: Prices
) -> tuple[Floats, Ints]:
    """Each pattern's least r^2 less its members' prices, and that r, if members may be blends.

    A *blend* is a weighted average of a class's shapes, so no real group costs less. The best
    blends lie on the upper hull of the points (workers, price). Start each member at its class's
    smallest shape, and grow the group along the hulls' edges, the steepest first. On an edge of
    slope s, the best whole r is the nearest to s / 2.
    """
    hulls = [_upper_hull([(s[0], prices.of_shape[s]) for s in shapes]) for shapes in classes]
    edges = [(0.0, 0, 0)]  # This edge of no width serves if each class has a single shape.
    for index, hull in enumerate(hulls):
        for (left, low), (right, high) in pairwise(hull):
            edges.append(((high - low) / (right - left) / prices.scale, right - left, index))
    slopes, widths, owners = map(np.array, zip(*sorted(edges, reverse=True), strict=True))
    firsts = np.array([hull[0] for hull in hulls]).T
    spans = (owners[:, None] == np.arange(len(hulls))) * widths[:, None]
    workers = firsts[0] + spans.cumsum(axis=0)  # of each class's member, at the end of each edge
    values = firsts[1] / prices.scale + (spans * slopes[:, None]).cumsum(axis=0)
    ideals = np.rint(slopes / 2).astype(np.int64)
    total = partial(np.einsum, "ij,ij->i", patterns)
    # Bisect for the first edge that takes each pattern to the edge's ideal size, or else the last.
    edge = np.full(len(patterns), len(edges) - 1)
    for bit in reversed(range(len(edges).bit_length())):
        earlier = np.maximum(edge - (1 << bit), 0)
        edge = np.where(total(workers[earlier]) >= ideals[earlier], earlier, edge)
    ends, widest, at_ends = total(workers[edge]), total(spans[edge]), total(values[edge])
    sizes = np.clip(ideals[edge], ends - widest, ends)
    return sizes**2 - at_ends + (ends - sizes) * slopes[edge], sizes


def _upper_hull(points: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    hull: list[tuple[int, int]] = []
    for x, y in points:
        while len(hull) > 1:
            (x0, y0), (x1, y1) = hull[-2:]
            if (y1 - y0) * (x - x0) > (y - y0) * (x1 - x0):
                break
            hull.pop()
        hull.append((x, y))
    return hull


def real_costs(
    bounds: Bounds,
    patterns: Ints,
    classes: Sequence[Sequence[Shape]],
    prices: Prices,
    fees: Floats,
) -> tuple[Floats, list[list[Group]]]:
    """Each pattern's least r^2 less its members' prices, and some groups that beat its fee.

    One knapsack for each class gives its best members for each count and size.
    """
    knapsacks = []
    for shapes, most in zip(classes, patterns.max(axis=0).tolist(), strict=True):
        items = [Item(s, min(bounds.counts[s], most), prices.of_shape[s]) for s in shapes if most]
        reach = most * imbalance(shapes[0])
        knapsacks.append(Knapsack(items, reach, most, prices.scale, 0, bounds.check_time))
    least, chosen = np.zeros(len(patterns)), []
    for row, pattern in enumerate(patterns.tolist()):
        bounds.check_time()
        costs, entries = _join(pattern, classes, knapsacks, prices.scale)
        least[row] = costs[0] / prices.scale
        chosen.append(entries[costs < fees[row] * prices.scale][:MAX_NEW_GROUPS])
    columns = zip(knapsacks, np.concatenate(chosen).T, strict=True)
    parts = zip(*(knapsack.best_halves(entries) for knapsack, entries in columns), strict=True)
    return least, [[tuple(sorted(sum(next(parts), ()))) for _ in entries] for entries in chosen]


def _join(
    pattern: Sequence[int],
    classes: Sequence[Sequence[Shape]],
    knapsacks: Sequence[Knapsack],
    scale: int,
) -> tuple[Ints, Ints]:
    """The costs of good groups, the least first, and the entry that each takes from each front.

    The class with the fewest members comes last, and each of its entries gets its best partners.
    Entry 0 of a front is the empty half.
    """
    sizes = values = np.zeros(1, np.int64)
    entries = np.zeros((1, len(pattern)), np.int64)
    order = sorted(np.flatnonzero(pattern).tolist(), key=lambda index: -pattern[index])
    for index in order:
        front, (workers, machines) = knapsacks[index].front, classes[index][0]
        own = np.flatnonzero(front.imbalances == pattern[index] * abs(workers - machines))
        if len(own) * len(sizes) > MAX_ENTRIES:
            raise TooMany
        added = front.lengths[own] - pattern[index] * max(machines - workers, 0)
        sizes, values = np.add.outer(sizes, added), np.add.outer(values, front.values[own])
        costs = scale * sizes**2 - values
        if index == order[-1]:
            best = np.zeros(costs.shape, bool)
            best[costs.argmin(axis=0), np.arange(len(own))] = True
            best[np.arange(len(costs)), costs.argmin(axis=1)] = True
            kept = np.flatnonzero(best)
            kept = kept[costs.flat[kept].argsort(kind="stable")]
        else:
            # As in the knapsack, drop a part if another is no larger and costs less.
            kept = np.lexsort((costs.ravel(), sizes.ravel()))
            kept = kept[costs.flat[kept] == np.minimum.accumulate(costs.flat[kept])]
            kept = kept[np.unique(sizes.flat[kept], return_index=True)[1]]
        sizes, values, entries = sizes.flat[kept], values.flat[kept], entries[kept // len(own)]
        entries[:, index] = own[kept % len(own)]
    return scale * sizes**2 - values, entries
