"""Groups, plans and bounds: the terms that the fast methods share.

counts     how many components there are of each shape (p, q): p workers and q machines
imbalance  |p - q|, which is a *surplus* if p > q and a *deficit* if p < q
lone       a component that is one worker or one machine
group      components with as many workers as machines in all; that number is its *size*
minimal    a group that cannot be split into two groups
half       a group's surplus components, or its deficit components; both have the same imbalance
plan       groups that use each component once, with how often each group occurs
cost       the sum of the squared sizes of a plan's groups
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import inf
from time import monotonic

from upsolve.factory.model import Shape

Counts = Mapping[Shape, int]
Group = tuple[Shape, ...]  # Only the shapes matter here. ``Result.groups`` names the members.
Plan = Counter[Group]


def imbalance(shape: Shape) -> int:
    return abs(shape[0] - shape[1])


def size_of(group: Iterable[Shape]) -> int:
    return sum([workers for workers, _ in group])


def cost_of(plan: Plan) -> int:
    return sum([size_of(group) ** 2 * times for group, times in plan.items()])


def sides_of(shapes: Iterable[Shape]) -> tuple[list[Shape], list[Shape]]:
    """The surplus shapes and the deficit shapes, each in the order given."""
    surplus: list[Shape] = []
    deficit: list[Shape] = []
    for shape in shapes:
        (surplus if shape[0] > shape[1] else deficit).append(shape)
    return surplus, deficit


def members_of(plan: Plan) -> Counter[Shape]:
    members: Counter[Shape] = Counter()
    for group, times in plan.items():
        members.update({shape: count * times for shape, count in Counter(group).items()})
    return members


def one_group(counts: Counts) -> Plan:
    """The plan with every component in one group. It is always valid, and no plan costs more."""
    members: list[Shape] = []
    for shape in sorted(counts):
        members += [shape] * counts[shape]
    return Counter([tuple(members)] if members else [])


class GiveUp(Exception):
    """A phase has run out of time or memory. The bounds that it leaves are still true."""


class Bounds:
    """The best plan so far for some unbalanced components, and what is proven about the optimum.

    At all times lower <= optimum <= upper, where ``upper`` is the cost of ``plan``.
    """

    def __init__(self, counts: Counts, deadline: float) -> None:
        self.counts = counts
        self.deadline = deadline
        self.budget = inf  # the steps that the present phase may still take
        self.size = sum([workers * count for (workers, _), count in counts.items()])
        self.plan = one_group(counts)
        self.upper = self.size**2
        self.lower = 0
        # A component makes up (p + q) / 2 of its group's size, which is at least max(p, q).
        shares = sum([(p + q) * max(p, q) * count for (p, q), count in counts.items()])
        self.prove(self.round_up(shares, 2))

    @property
    def optimal(self) -> bool:
        return self.lower >= self.upper

    def offer(self, plan: Plan) -> None:
        """Keep the plan if it is the cheapest yet."""
        cost = cost_of(plan)
        if cost < self.upper:
            self.plan, self.upper = plan, cost

    def prove(self, bound: int) -> None:
        """Raise the lower bound, given that any plan cheaper than ``plan`` costs this or more."""
        self.lower = max(self.lower, min(bound, self.upper))

    def round_up(self, numerator: int, denominator: int) -> int:
        """Round a fraction up to the parity of N. Every cost has it, as r^2 has the parity of r."""
        cost = -(-numerator // denominator)
        return cost + (cost - self.size) % 2

    def check_time(self, steps: int = 0) -> float:
        """Give up if the time or the budget has run out. Otherwise return the seconds left.

        The caller is about to take these steps, of about 0.1 microseconds each.
        """
        seconds = self.deadline - monotonic()
        self.budget -= steps
        if seconds <= 0 or self.budget < 0:
            raise GiveUp
        return seconds
