"""The words of the grouping problem.

shape      a component's (workers, machines)
imbalance  the difference between the two: a *surplus* of workers, or a *deficit*
lone       a component that is one worker or one machine
group      components with as many workers as machines in all; that number is its *size*
minimal    a group that cannot be split into two groups
half       a group's surplus components, or its deficit components; both have the same imbalance
plan       groups that use each component once, with how often each group occurs
cost       the sum of the squared sizes of a plan's groups
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

Shape = tuple[int, int]
Counts = Mapping[Shape, int]
Group = tuple[Shape, ...]
Plan = Counter[Group]


class Grouping(NamedTuple):
    """The best groups found. They are proven optimal if and only if cost == lower_bound."""

    groups: list[Group]
    cost: int
    lower_bound: int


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
    """The plan that puts everything together: valid, and as dear as can be."""
    members: list[Shape] = []
    for shape in sorted(counts):
        members += [shape] * counts[shape]
    return Counter([tuple(members)] if members else [])
