"""A quick plan that may be far from the best. It is the first upper bound."""

from collections import Counter
from contextlib import suppress

from upsolve.factory.model import Shape
from upsolve.factory.solving.plans import (
    Bounds,
    GiveUp,
    Group,
    Plan,
    imbalance,
    members_of,
    one_group,
    sides_of,
)


def greedy(bounds: Bounds) -> None:
    """Balance the largest component that is left, again and again, and offer the plan."""
    left = Counter(bounds.counts)
    sides = sides_of(sorted(left, key=lambda shape: min(shape) / imbalance(shape)))
    plan: Plan = Counter()
    with suppress(GiveUp):
        for shape in sorted(left, key=max, reverse=True):
            while left[shape]:
                group = _take_group(bounds, shape, left, sides)
                members = Counter(group)
                repeats = min(left[member] // count for member, count in members.items())
                left.subtract({member: count * repeats for member, count in members.items()})
                plan[group] += 1 + repeats
    bounds.offer(plan + one_group(Counter(bounds.counts) - members_of(plan)))


def _take_group(
    bounds: Bounds, first: Shape, left: Counter[Shape], sides: tuple[list[Shape], ...]
) -> Group:
    """Remove from ``left`` a group that holds ``first``.

    Each side starts with the shapes that add the least size for each unit of imbalance.
    """
    members = [first]
    left[first] -= 1
    excess = first[0] - first[1]
    while excess:
        bounds.check_time()
        gap = abs(excess)
        choices = [shape for shape in sides[excess > 0] if left[shape]]
        fitting = [(s, min(left[s], gap // imbalance(s))) for s in choices if imbalance(s) <= gap]
        # Prefer a step that closes the gap, or leaves one that a single component closes.
        closable = {0, *map(imbalance, choices)}
        closing = [(s, count) for s, count in fitting if gap - count * imbalance(s) in closable]
        shape, count = (closing or fitting or [(min(choices, key=max), 1)])[0]
        members += [shape] * count
        left[shape] -= count
        excess += (shape[0] - shape[1]) * count
    return tuple(sorted(members))
