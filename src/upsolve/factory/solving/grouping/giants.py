"""Settle components that tower over the rest, where pricing would have to reach too far.

If one side has a single component, there is a single group.

If every deficit is 1, a minimal group is one surplus component and as many deficit components,
its *units*, as its imbalance. Let X be a group's size without a unit of b workers, and Y another's
without a unit of c < b workers. Swapping the two saves 2(X - Y)(b - c). So a component that is at
least as long as any other group's Y can be takes the smallest units. The same holds with workers
and machines swapped. This is the case when each worker has one or two skills.
"""

from collections import Counter

from upsolve.factory.solving.grouping.model import (
    Counts,
    Plan,
    Shape,
    imbalance,
    one_group,
    sides_of,
)


def take_giants(counts: dict[Shape, int]) -> Plan:
    """Remove from these unbalanced counts some groups that belong to a best plan."""
    sides = sides_of(counts)
    if any(len(side) == 1 and counts[side[0]] == 1 for side in sides):
        plan = one_group(counts)
        counts.clear()
        return plan
    for side, opposite in (sides, sides[::-1]):
        if all(imbalance(shape) == 1 for shape in opposite):
            return _take_with_units(counts, side, sorted(opposite))
    return Counter()


def _take_with_units(counts: dict[Shape, int], side: list[Shape], units: list[Shape]) -> Plan:
    longest = {}  # the most that Y can be, in a group round each shape
    for shape in side:
        largest = _first(imbalance(shape) - 1, units[::-1], counts)
        longest[shape] = max(shape) + sum(min(unit) * count for unit, count in largest.items())
    queue = sorted(side, key=longest.__getitem__)
    plan: Plan = Counter()
    while queue:
        shape = queue.pop()
        rivals = [shape] if counts[shape] > 1 else queue[-1:]
        if any(longest[rival] > max(shape) for rival in rivals):
            break
        while shape in counts:
            members = {shape: 1, **_first(imbalance(shape), units, counts)}
            times = min(counts[member] // count for member, count in members.items())
            (group,) = one_group(members)
            plan[group] += times
            for member, count in members.items():
                counts[member] -= count * times
                if not counts[member]:
                    del counts[member]
    return plan


def _first(wanted: int, shapes: list[Shape], counts: Counts) -> dict[Shape, int]:
    """The first `wanted` components, taking the shapes in this order."""
    taken = {}
    for shape in shapes:
        if not wanted:
            break
        if shape in counts:
            taken[shape] = min(wanted, counts[shape])
            wanted -= taken[shape]
    return taken
