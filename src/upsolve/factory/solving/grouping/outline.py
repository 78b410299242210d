"""Rule out a number of groups by imbalances alone.

Whether components can form m groups does not depend on their sizes. So shrink each to its
*outline*, the smallest shape with its imbalance. Far fewer groups are left, often few enough to
list, and the integer program over all of them settles the question.
"""

from collections import Counter
from math import inf

from upsolve.factory.solving.grouping.bracket import Bracket
from upsolve.factory.solving.grouping.knapsack import TooMany
from upsolve.factory.solving.grouping.model import Shape
from upsolve.factory.solving.grouping.pricing import Prices
from upsolve.factory.solving.grouping.programs import best_plan
from upsolve.factory.solving.grouping.relaxation import Relaxation

MAX_OUTLINE_POOL = 5000


def rules_out(bracket: Bracket, numbers: range) -> bool:
    """True only if no plan of minimal groups has a number of groups in this range."""
    outlines: Counter[Shape] = Counter()
    for (workers, machines), count in bracket.counts.items():
        outlines[max(workers - machines, 0), max(machines - workers, 0)] += count
    free = Prices(dict.fromkeys(outlines, 0), 0, 1)
    any_cost = bracket.size**2
    try:
        pool = Relaxation(outlines, numbers, free, {}).pool(bracket, any_cost, MAX_OUTLINE_POOL)
    except TooMany:
        return False
    return best_plan(bracket, outlines, numbers, pool, free, any_cost, gap=inf) is None
