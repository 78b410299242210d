"""Column generation: grow the linear program until no group is a bargain, and prove a bound."""

from math import inf
from typing import NamedTuple

from upsolve.factory.solving.grouping.bracket import Bracket
from upsolve.factory.solving.grouping.model import Counts, Group, imbalance
from upsolve.factory.solving.grouping.pricing import Prices, Pricing, reach_of
from upsolve.factory.solving.grouping.programs import LinearProgram, Mixture

TOLERANCE_BITS = 20  # a saving under 2 ** -20 is rounding error, and earns no column


class Relaxation(NamedTuple):
    """Prices that no minimal group undercuts, in plans whose number of groups is in `numbers`."""

    counts: Counts
    numbers: range
    prices: Prices
    amounts: dict[Group, float]  # the fractional plan behind them

    @property
    def floor(self) -> int:
        """Such a plan costs at least this plus its groups' reduced costs, in units of 1 / scale."""
        return self.prices.total(self.counts, self.numbers)

    def pool(self, bracket: Bracket, target: int, most: int) -> list[Group]:
        """Every minimal group that could be in a plan costing at most `target`, or TooMany."""
        slack = target * self.prices.scale - self.floor
        if slack < 0:
            return []
        reach = reach_of(self.counts, self.numbers[0])
        pricing = Pricing(self.counts, self.prices, reach, slack, bracket.check_time)
        return pricing.minimal_groups(most)


def relax(program: LinearProgram, counts: Counts, numbers: range) -> Relaxation:
    """The best bound that prices can give for these components and numbers of groups."""
    (amounts, _, prices), least = generate(program, counts, numbers)
    # Whatever rounding has left undercut, a lower price for every group puts right.
    prices = prices._replace(per_group=prices.per_group + least)
    return Relaxation(counts, numbers, prices, amounts)


def generate(
    program: LinearProgram, counts: Counts, numbers: range, enough: float = -inf
) -> tuple[Mixture, int]:
    """The best fractional plan and its least reduced cost, or any that is cheap enough and 0."""
    program.require(counts, numbers)
    full = reach_of(counts, numbers[0])
    reach = min(full, max(map(imbalance, counts)))  # a short reach is quick, and finds most columns
    while (mixture := program.solve()).cost > enough:
        pricing = Pricing(counts, mixture.prices, reach, 0, program.bracket.check_time)
        below = -(mixture.prices.scale >> TOLERANCE_BITS)
        if not program.add(pricing.bargains(below, len(counts))):
            if reach == full:
                return mixture, pricing.least
            reach = full
    return mixture, 0
