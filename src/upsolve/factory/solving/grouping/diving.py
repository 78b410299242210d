"""Look for a plan that meets a target when too many groups could be in it to list them all.

Nothing here bears on a bound: it only offers plans.
"""

from collections import Counter
from contextlib import suppress
from math import floor
from random import Random
from typing import NamedTuple

from upsolve.factory.solving.grouping.knapsack import TooMany
from upsolve.factory.solving.grouping.model import (
    Group,
    Plan,
    Shape,
    cost_of,
    members_of,
    one_group,
)
from upsolve.factory.solving.grouping.programs import ROUNDING, LinearProgram, best_plan
from upsolve.factory.solving.grouping.relaxation import Relaxation, generate, relax

MAX_REPAIR_POOL = 800
JITTER = 0.2  # added at random to each amount, so that one dive differs from the next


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
    program.bracket.offer(fixed)
    with suppress(TooMany):
        _repair(program, stages, target)


def _choose(amounts: dict[Group, float], left: Counter[Shape], rng: Random) -> Plan:
    """The whole groups of a fractional plan, or else one that it uses much of."""
    whole = +Counter({group: floor(amount + ROUNDING) for group, amount in amounts.items()})
    if whole and members_of(whole) <= left:
        return whole
    fitting = [group for group in amounts if Counter(group) <= left]
    if not fitting:
        return one_group(left)
    return Counter([max(fitting, key=lambda group: amounts[group] + JITTER * rng.random())])


def _repair(program: LinearProgram, stages: list[Stage], target: int) -> None:
    """A dive goes wrong near its end: undo ever more of it, and group what that frees exactly."""
    bracket = program.bracket
    undone = 2
    while bracket.cost > target and undone <= len(stages):
        fixed, left, numbers = stages[-undone]
        rest, allowed = relax(program, left, numbers), target - cost_of(fixed)
        pool = rest.pool(bracket, allowed, MAX_REPAIR_POOL)
        if plan := best_plan(bracket, left, numbers, pool, rest.prices, allowed):
            bracket.offer(fixed + plan)
        undone += 1 + undone // 3
