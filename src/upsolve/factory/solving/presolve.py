"""Set aside groups that some best plan is sure to have. Both rules are exchange arguments.

Each rule takes the counts of unbalanced components, removes some of them, and returns their groups.
To *pad* a component is to balance it with lone workers or lone machines.
"""

from collections import Counter

from upsolve.factory.model import LONE_MACHINE, LONE_WORKER, Shape
from upsolve.factory.solving.plans import Counts, Plan, imbalance, one_group, sides_of


def take_padded(counts: dict[Shape, int]) -> Plan:
    """Pad each large component alone, if there are enough lone ones to pad all. O(S log S).

    The spare lone components then pair up, so a plan costs N plus f(r) = r(r - 1) for each of its
    other groups. Take a surplus component with p workers, and break up its group by padding each
    member alone. Another member, with w workers and m machines, added at least 2pw + f(w) to the
    group's f, and now adds f(max(w, m)). So if 2pw + f(w) >= f(m) for each of the deficit shapes,
    nothing is lost. The same holds with workers and machines swapped. The rule then applies to the
    shapes that remain, of which there were S. In a random factory only tiny ones are left.
    """
    plan: Plan = Counter()
    if LONE_WORKER not in counts and LONE_MACHINE not in counts:
        return plan
    shapes = [shape for shape in counts if min(shape)]
    spare = counts.get(LONE_MACHINE, 0) - sum([(p - q) * counts[p, q] for p, q in shapes if p > q])
    if spare < 0:
        return plan
    # The shapes that each kind of lone component pads, with the highest threshold last.
    by_filler = {
        side: [s for s in shapes if _filler(s) == side] for side in (LONE_WORKER, LONE_MACHINE)
    }
    for side in by_filler.values():
        side.sort(key=_threshold)
    for shape in sorted(shapes, key=max, reverse=True):
        filler = _filler(shape)
        opposite = by_filler[filler[1], filler[0]]
        while opposite and opposite[-1] not in counts:
            opposite.pop()
        if not opposite or max(shape) >= _threshold(opposite[-1]):
            times = counts.pop(shape)
            plan[(filler,) * imbalance(shape) + (shape,)] = times
            counts[filler] -= imbalance(shape) * times
    # No plan needs more lone components than it takes to pad everything.
    plan[LONE_MACHINE, LONE_WORKER] = spare
    for lone in (LONE_WORKER, LONE_MACHINE):
        counts[lone] = counts.get(lone, 0) - spare
        if not counts[lone]:
            del counts[lone]
    return plan


def _filler(shape: Shape) -> Shape:
    return LONE_MACHINE if shape[0] > shape[1] else LONE_WORKER


def _threshold(shape: Shape) -> int:
    """The least p with 2pw + f(w) >= f(m), where w is the shape's short side and m its long one."""
    w, m = sorted(shape)
    return -((w * (w - 1) - m * (m - 1)) // (2 * w))


def take_giants(counts: dict[Shape, int]) -> Plan:
    """Group the components that are far larger than the rest, which would make pricing slow.

    If one side has a single component, there is a single group.

    If every deficit is 1, as when each worker has one or two skills, call the deficit components
    *units*. A minimal group is then one surplus component and as many units as its imbalance. Let X
    be a group's size without a unit of b workers, and Y another's without a unit of c < b workers.
    Swapping the two units saves 2(X - Y)(b - c). So a component with at least as many workers as
    any other group's Y takes the smallest units. The same holds with workers and machines swapped.
    """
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
    longest = {}  # the most that Y can be, in the group of each shape
    for shape in side:
        largest = _first(imbalance(shape) - 1, units[::-1], counts)
        longest[shape] = max(shape) + sum(min(unit) * count for unit, count in largest.items())
    queue = sorted(side, key=longest.__getitem__)
    plan: Plan = Counter()
    while queue:
        shape = queue.pop()
        others = [shape] if counts[shape] > 1 else queue[-1:]
        if any(longest[other] > max(shape) for other in others):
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
    """The first ``wanted`` components, taking the shapes in this order."""
    taken = {}
    for shape in shapes:
        if not wanted:
            break
        if shape in counts:
            taken[shape] = min(wanted, counts[shape])
            wanted -= taken[shape]
    return taken
