"""Settle large components at once when lone workers and machines are plentiful. O(S log S).

They are *plentiful* when there are enough to pad every other component out to a square on its own.
The ones left over pair up, so a plan costs N plus f(r) = r(r - 1) for each of its other groups.

Take a surplus component with p workers, and dissolve its group by padding each member on its own.
Another member, with w workers and m machines, added at least 2pw + f(w) to the group's f, and
now adds f(max(w, m)). If 2pw + f(w) >= f(m) for every deficit shape, nothing was lost: some best
plan pads that component alone. The same holds with workers and machines swapped. What remains is
plentiful again, with fewer shapes to test against. In a random factory only tiny shapes remain.
"""

from collections import Counter

from upsolve.factory.solving.grouping.model import Plan, Shape, imbalance

LONE_WORKER, LONE_MACHINE = (1, 0), (0, 1)


def take_padded(counts: dict[Shape, int]) -> Plan:
    """Remove from these unbalanced counts some groups that belong to a best plan."""
    plan: Plan = Counter()
    if LONE_WORKER not in counts and LONE_MACHINE not in counts:
        return plan
    shapes = [shape for shape in counts if min(shape)]
    spare = counts.get(LONE_MACHINE, 0) - sum([(p - q) * counts[p, q] for p, q in shapes if p > q])
    if spare < 0:
        return plan
    # For each side, the shapes that are left, with the most demanding last.
    rivals = {
        side: [s for s in shapes if _filler(s) == side] for side in (LONE_WORKER, LONE_MACHINE)
    }
    for side in rivals.values():
        side.sort(key=_threshold)
    for shape in sorted(shapes, key=max, reverse=True):
        filler = _filler(shape)
        opposite = rivals[filler[1], filler[0]]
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
