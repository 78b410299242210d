"""A diving heuristic: look for a plan that meets a target when the pool is too large to list.

It only offers plans, so no lower bound depends on it.
"""

from collections import Counter
from contextlib import suppress
from math import floor
from random import Random
from typing import NamedTuple

from upsolve.factory.model import Shape
from upsolve.factory.solving.columns.knapsack import TooMany
from upsolve.factory.solving.columns.lp import ROUNDING, LinearProgram, best_plan
from upsolve.factory.solving.columns.relaxation import Relaxation, generate, relax
from upsolve.factory.solving.plans import Group, Plan, cost_of, members_of, one_group

MAX_REPAIR_POOL = 800
JITTER = 0.2  # Up to this much is added at random to each amount, so that dives differ.


class Stage(NamedTuple):
    """The groups fixed so far, and what they leave to be grouped."""

    fixed: Plan
    left: Counter[Shape]
    numbers: range


def dive(program: LinearProgram, start: Relaxation, target: int, rng: Random) -> None:
    """Fix groups of the fractional plan and solve for the rest, until nothing is left."""
    stages = []
    fixed: Plan = Counter()
    left, amounts = Counter(start.counts), start.amounts
    while True:
        chosen = _choose(amounts, left, rng)
        fixed, left = fixed + chosen, left - members_of(chosen)
        if not left:
            break
        used = fixed.total()
        numbers = range(max(1, start.numbers.start - used), max(2, start.numbers.stop - used))
        stages.append(Stage(fixed, left, numbers))
        amounts = generate(program, left, numbers, target - cost_of(fixed) + ROUNDING)[0].amounts
    program.bounds.offer(fixed)
    with suppress(TooMany):
        _repair(program, stages, target)


def _choose(amounts: dict[Group, float], left: Counter[Shape], rng: Random) -> Plan:
    """The groups that a fractional plan uses whole, or else one with a large fraction."""
    whole = +Counter({group: floor(amount + ROUNDING) for group, amount in amounts.items()})
    if whole and members_of(whole) <= left:
        return whole
    fitting = [group for group in amounts if Counter(group) <= left]
    if not fitting:
        return one_group(left)
    return Counter([max(fitting, key=lambda group: amounts[group] + JITTER * rng.random())])


def _repair(program: LinearProgram, stages: list[Stage], target: int) -> None:
    """Undo more and more of a dive's last stages, where it tends to err, and solve them exactly."""
    bounds = program.bounds
    undone = 2
    while bounds.upper > target and undone <= len(stages):
        fixed, left, numbers = stages[-undone]
        rest, allowed = relax(program, left, numbers), target - cost_of(fixed)
        pool = rest.pool(bounds, allowed, MAX_REPAIR_POOL)
        if plan := best_plan(bounds, left, numbers, pool, rest.prices, allowed):
            bounds.offer(fixed + plan)
        undone += 1 + undone // 3
