"""Close the gap between the linear program's bound and the best plan.

A *branch* stands for the plans whose number of groups is in a range. The branch with the lowest
bound is always worked on next, so its bound holds for all plans.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import floor, inf
from random import Random
from typing import NamedTuple

from upsolve.factory.model import Shape
from upsolve.factory.solving.columns.diving import dive
from upsolve.factory.solving.columns.knapsack import TooMany
from upsolve.factory.solving.columns.lp import ROUNDING, LinearProgram, best_plan
from upsolve.factory.solving.columns.pricing import Prices
from upsolve.factory.solving.columns.relaxation import Relaxation, relax
from upsolve.factory.solving.plans import Bounds, Counts, Group, imbalance, sides_of

FIRST_POOL = 800  # The most groups in a pool at first. Each dive that misses its target doubles it.
MAX_POOL = 16_000  # HiGHS seldom finishes with more, and needs hundreds of megabytes to try.
MAX_IMBALANCE_POOL = 5000
MAX_DIVES = 30  # in one branch
NEAR_RANKS = 10


class Branch(NamedTuple):
    bound: int
    numbers: range
    relaxation: Relaxation | None = None
    step: int = 0  # how far above the bound to aim next
    dives: int = 0  # how many have been tried in this branch


def branch_and_price(bounds: Bounds, enough: float = inf) -> None:
    """Find and prove the optimum, or a lower bound of ``enough``, or give up."""
    if bounds.lower >= min(bounds.upper, enough):
        return
    counts = bounds.counts
    program = LinearProgram(bounds)
    program.add([*bounds.plan, *_pairs(counts)])
    most = min(sum(counts[shape] for shape in side) for side in sides_of(counts))
    branches = [Branch(bounds.lower, range(1, most + 1))]
    while bounds.lower < min(bounds.upper, enough):
        branches += _advance(branches.pop(0), program)
        branches.sort(key=lambda branch: branch.bound)
        bounds.prove(branches[0].bound)


def _advance(branch: Branch, program: LinearProgram) -> list[Branch]:
    """Do the next piece of work on a branch, and return the branches that take its place."""
    bounds = program.bounds
    bound, numbers, relaxation, step, dives = branch
    if relaxation is None:
        relaxation = relax(program, bounds.counts, numbers)
        bound = max(bound, bounds.round_up(relaxation.scaled_bound, relaxation.prices.scale))
        return [Branch(bound, numbers, relaxation)]

    # No plan has a fractional number of groups, so branch on that number first.
    number = min(max(sum(relaxation.amounts.values()), numbers[0]), numbers[-1])
    if abs(number - round(number)) > ROUNDING:
        return _split(branch, floor(number) + 1)

    target = min(bound + step, bounds.upper - 2)  # Costs differ by even amounts.
    # Once a target has been missed, dives are less likely to succeed, so allow a larger pool.
    most = min(FIRST_POOL << dives + (2 if step else 0), MAX_POOL)
    try:
        pool = relaxation.pool(bounds, target, most)
    except TooMany:
        # The pool is too large to list. Narrow the branch or the target, or else dive for a plan.
        if len(numbers) > 1 and (step or dives):
            return _split(branch, round(number), round(number) + 1)
        if len(numbers) == 1 and not dives and rules_out(bounds, numbers):
            return [branch._replace(bound=bounds.upper)]
        if most == MAX_POOL and step:
            return [branch._replace(step=step // 4 * 2)]  # Aim lower, keeping the parity.
        if dives == MAX_DIVES:
            raise
        dive(program, relaxation, target, Random(dives))
        return [branch._replace(dives=dives + 1)]

    if plan := best_plan(bounds, bounds.counts, numbers, pool, relaxation.prices, target):
        bounds.offer(plan)
    # Any plan in this branch that beats the best so far must cost more than the target.
    return [branch._replace(bound=target + 2, step=2 * step + 4)]


def rules_out(bounds: Bounds, numbers: range) -> bool:
    """True only if no plan of minimal groups has a number of groups in this range.

    That depends on the imbalances alone, so replace each component by the smallest shape with its
    imbalance. This often leaves so few groups that an integer program can take all of them.
    """
    smallest: Counter[Shape] = Counter()
    for (workers, machines), count in bounds.counts.items():
        smallest[max(workers - machines, 0), max(machines - workers, 0)] += count
    zero = Prices(dict.fromkeys(smallest, 0), 0, 1)
    any_cost = bounds.size**2
    try:
        pool = Relaxation(smallest, numbers, zero, {}).pool(bounds, any_cost, MAX_IMBALANCE_POOL)
    except TooMany:
        return False
    return best_plan(bounds, smallest, numbers, pool, zero, any_cost, gap=inf) is None


def _split(branch: Branch, *cuts: int) -> list[Branch]:
    ends = branch.numbers.start, *cuts, branch.numbers.stop
    return [Branch(branch.bound, range(low, high)) for low, high in pairwise(ends) if low < high]


def _pairs(counts: Counts) -> Iterator[Group]:
    """The first columns: pairs of shapes that rank alike in size, as best plans often have."""
    ranked: dict[int, list[Shape]] = {}
    for shape in sorted(counts):
        ranked.setdefault(imbalance(shape), []).append(shape)
    for shapes in ranked.values():
        surplus, deficit = sides_of(shapes)
        for rank, shape in enumerate(surplus):
            for other in deficit[max(0, rank - NEAR_RANKS) : rank + NEAR_RANKS]:
                yield min(shape, other), max(shape, other)
