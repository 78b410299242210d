"""Add columns to the linear program until none has a negative reduced cost, and prove a bound."""

from math import inf
from typing import NamedTuple

from upsolve.factory.solving.columns.lp import LinearProgram, Solution
from upsolve.factory.solving.columns.pricing import Prices, Pricing, reach_of
from upsolve.factory.solving.plans import Bounds, Counts, Group, imbalance

TOLERANCE_BITS = 20  # A saving under 2 ** -20 is rounding error, so its group is not added.


class Relaxation(NamedTuple):
    """Prices at which no minimal group that a plan could use has a negative reduced cost."""

    counts: Counts
    numbers: range
    prices: Prices
    amounts: dict[Group, float]  # the fractional plan that gave these prices

    @property
    def scaled_bound(self) -> int:
        """A plan costs at least this plus its groups' reduced costs, in units of 1 / scale."""
        return self.prices.total(self.counts, self.numbers)

    def pool(self, bounds: Bounds, target: int, most: int) -> list[Group]:
        """The minimal groups that a plan costing at most ``target`` can use. May raise TooMany."""
        slack = target * self.prices.scale - self.scaled_bound
        if slack < 0:
            return []
        reach = reach_of(self.counts, self.numbers[0])
        pricing = Pricing(self.counts, self.prices, reach, slack, bounds.check_time)
        return pricing.minimal_groups(most)


def relax(program: LinearProgram, counts: Counts, numbers: range) -> Relaxation:
    """The best bound that prices can give for these components and numbers of groups."""
    (amounts, _, prices), least = generate(program, counts, numbers)
    # Rounding may leave a reduced cost just below 0, so lower the fee by that much.
    prices = prices._replace(per_group=prices.per_group + least)
    return Relaxation(counts, numbers, prices, amounts)


def generate(
    program: LinearProgram, counts: Counts, numbers: range, enough: float = -inf
) -> tuple[Solution, int]:
    """The best fractional plan, and the least reduced cost at its prices.

    It stops early at a plan that costs at most ``enough``, and then gives 0 for the reduced cost.
    """
    program.require(counts, numbers)
    full = reach_of(counts, numbers[0])
    reach = min(full, max(map(imbalance, counts)))  # Small halves are quick, and give most columns.
    while (solution := program.solve()).cost > enough:
        pricing = Pricing(counts, solution.prices, reach, 0, program.bounds.check_time)
        below = -(solution.prices.scale >> TOLERANCE_BITS)
        if not program.add(pricing.improving_groups(below, len(counts))):
            if reach == full:
                return solution, pricing.least
            reach = full
    return solution, 0
