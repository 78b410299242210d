"""Close the gap between the linear program's bound and the best plan.

A *branch* stands for the plans whose number of groups is in a range. The branch with the lowest
bound is always worked on next, so its bound holds for all plans.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import floor
from random import Random
from typing import NamedTuple

from upsolve.factory.solving.grouping.bracket import Bracket
from upsolve.factory.solving.grouping.diving import dive
from upsolve.factory.solving.grouping.knapsack import TooMany
from upsolve.factory.solving.grouping.model import Counts, Group, Shape, imbalance, sides_of
from upsolve.factory.solving.grouping.outline import rules_out
from upsolve.factory.solving.grouping.programs import ROUNDING, LinearProgram, best_plan
from upsolve.factory.solving.grouping.relaxation import Relaxation, relax

FIRST_POOL = 800  # groups; each dive that falls short doubles it
MAX_POOL = 16_000  # HiGHS seldom finishes with more, and needs hundreds of megabytes to try
MAX_DIVES = 30  # in a branch
NEAR_RANKS = 10


class Branch(NamedTuple):
    bound: int
    numbers: range
    relaxation: Relaxation | None = None
    step: int = 0  # how far above the bound to aim next
    dives: int = 0


def branch_and_price(bracket: Bracket) -> None:
    """Close the bracket, or give up."""
    counts = bracket.counts
    program = LinearProgram(bracket)
    program.add([*bracket.plan, *_pairs(counts)])
    most = min(sum(counts[shape] for shape in side) for side in sides_of(counts))
    branches = [Branch(bracket.bound, range(1, most + 1))]
    while not bracket.closed:
        branches += _advance(branches.pop(0), program)
        branches.sort(key=lambda branch: branch.bound)
        bracket.prove(branches[0].bound)


def _advance(branch: Branch, program: LinearProgram) -> list[Branch]:
    """Do the next piece of work on a branch, and return the branches that take its place."""
    bracket = program.bracket
    bound, numbers, relaxation, step, dives = branch
    if relaxation is None:
        relaxation = relax(program, bracket.counts, numbers)
        bound = max(bound, bracket.round_up(relaxation.floor, relaxation.prices.scale))
        return [Branch(bound, numbers, relaxation)]

    number = min(max(sum(relaxation.amounts.values()), numbers[0]), numbers[-1])
    if abs(number - round(number)) > ROUNDING:
        return _split(branch, floor(number) + 1)

    target = min(bound + step, bracket.cost - 2)
    # Once the bound has been missed, a dive is less likely to end the work, and a proof more.
    most = min(FIRST_POOL << dives + (2 if step else 0), MAX_POOL)
    try:
        pool = relaxation.pool(bracket, target, most)
    except TooMany:
        if len(numbers) > 1 and (step or dives):
            return _split(branch, round(number), round(number) + 1)
        if len(numbers) == 1 and not dives and rules_out(bracket, numbers):
            return [branch._replace(bound=bracket.cost)]
        if most == MAX_POOL and step:
            return [branch._replace(step=step // 4 * 2)]  # aim lower, by an even amount
        if dives == MAX_DIVES:
            raise
        dive(program, relaxation, target, Random(dives))
        return [branch._replace(dives=dives + 1)]

    if plan := best_plan(bracket, bracket.counts, numbers, pool, relaxation.prices, target):
        bracket.offer(plan)
    # Any plan of this branch that beats the best so far must now miss the target.
    return [branch._replace(bound=target + 2, step=2 * step + 4)]


def _split(branch: Branch, *cuts: int) -> list[Branch]:
    ends = branch.numbers.start, *cuts, branch.numbers.stop
    return [Branch(branch.bound, range(low, high)) for low, high in pairwise(ends) if low < high]


def _pairs(counts: Counts) -> Iterator[Group]:
    """The groups of two shapes that are near in rank by size. Best plans are full of them."""
    ranked: dict[int, list[Shape]] = {}
    for shape in sorted(counts):
        ranked.setdefault(imbalance(shape), []).append(shape)
    for shapes in ranked.values():
        surplus, deficit = sides_of(shapes)
        for rank, shape in enumerate(surplus):
            for other in deficit[max(0, rank - NEAR_RANKS) : rank + NEAR_RANKS]:
                yield min(shape, other), max(shape, other)
