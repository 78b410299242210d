"""The fast methods: reduce a factory to its components' shapes, and group those.

A factory is safe exactly when each component is balanced and complete (see safety.py). Lessons can
only join components, so a plan splits them into balanced groups, and a group of r workers ends with
r^2 skills. Therefore

    answer = (the least sum of r^2 over such groups) - (the skills known already).

That minimum is NP-hard to find. ``_group`` first sets aside the groups that some best plan is sure
to have. It then runs phases on the rest, each of which may find a cheaper plan or a higher lower
bound, until the two meet. docs/large-factories.md has the proofs.
"""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from math import inf
from time import monotonic
from typing import NamedTuple

from upsolve.core.errors import Unproven
from upsolve.factory.model import Factory, Result, Shape, component_shapes
from upsolve.factory.solving.greedy import greedy
from upsolve.factory.solving.patterns.listing import MAX_CLASSES, Classes, classify
from upsolve.factory.solving.plans import Bounds, Counts, GiveUp, Group, Plan, cost_of
from upsolve.factory.solving.presolve import take_giants, take_padded
from upsolve.factory.solving.search import memoised_search

# This many steps of the search take about a quarter as long as importing NumPy and HiGHS. A factory
# of the contest's size needs under a tenth of them.
SEARCH_BUDGET = 400_000
COLUMNS_BUDGET = 12_000_000  # about two seconds
# HiGHS keeps its own clock, and may stop this many seconds before the deadline.
_CLOCK_SLACK = 0.05
_TINY_SIZE = 7  # Factories this small have so few sets of shapes that their groupings are cached.


class Grouping(NamedTuple):
    """The best groups found. They are proven optimal exactly when cost == lower_bound."""

    groups: tuple[Group, ...]
    cost: int
    lower_bound: int


def fast(case: Factory, seconds: float) -> Result:
    if case.size <= _TINY_SIZE:
        groups, cost, _ = _tiny_grouping(tuple(component_shapes(case)))
        return Result(case, cost - case.skills.total(), groups)
    return _solve(best_grouping, case, seconds)


def search(case: Factory, seconds: float) -> Result:
    return _solve(by_search, case, seconds)


def columns(case: Factory, seconds: float) -> Result:
    return _solve(by_columns, case, seconds)


def _solve(group: Callable[[Counts, float], Grouping], case: Factory, seconds: float) -> Result:
    deadline = monotonic() + seconds
    groups, cost, lower_bound = group(Counter(component_shapes(case)), deadline)
    known = case.skill_count
    result = Result(case, cost - known, groups)
    if lower_bound < cost:
        out_of_time = monotonic() >= deadline - _CLOCK_SLACK
        raise Unproven(result, max(lower_bound - known, 0), out_of_time)
    return result


@cache
def _tiny_grouping(shapes: tuple[Shape, ...]) -> Grouping:
    return best_grouping(Counter(shapes), inf)


def best_grouping(counts: Counts, deadline: float) -> Grouping:
    """The cheapest grouping, or the best found when time.monotonic() reaches the deadline."""
    early = _short_search, greedy, _short_columns, _early_outlines
    return _group(counts, deadline, *early, _generate_columns, _late_outlines, memoised_search)


def by_search(counts: Counts, deadline: float) -> Grouping:
    return _group(counts, deadline, greedy, memoised_search)


def by_columns(counts: Counts, deadline: float) -> Grouping:
    return _group(counts, deadline, greedy, _generate_columns)


def _group(counts: Counts, deadline: float, *phases: Callable[[Bounds], None]) -> Grouping:
    # A balanced component stands alone, because (a + b)^2 > a^2 + b^2.
    settled: Plan = Counter({(s,): count for s, count in counts.items() if s[0] == s[1]})
    rest = {s: count for s, count in sorted(counts.items()) if count and s[0] != s[1]}
    settled.update(take_padded(rest))
    settled.update(take_giants(rest))
    bounds = Bounds(rest, deadline)
    for phase in phases:
        if not bounds.optimal:
            with suppress(GiveUp):
                phase(bounds)
    fixed = cost_of(settled)
    groups = (*settled.elements(), *bounds.plan.elements())
    return Grouping(groups, fixed + bounds.upper, fixed + bounds.lower)


def _short_search(bounds: Bounds) -> None:
    memoised_search(bounds, SEARCH_BUDGET)


def _short_columns(bounds: Bounds) -> None:
    """Where both methods apply, column generation gets a short turn first, for the easy cases."""
    if classify(bounds.counts).are_few:
        bounds.budget = COLUMNS_BUDGET
        try:
            _generate_columns(bounds)
        finally:
            bounds.budget = inf


def _early_outlines(bounds: Bounds) -> None:
    if (classes := classify(bounds.counts)).are_few:
        _branch_on_outlines(bounds, classes)


def _late_outlines(bounds: Bounds) -> None:
    """More classes get their turn if a giant has defeated column generation."""
    classes = classify(bounds.counts)
    if classes.giants and not classes.are_few and len(classes.ordinary) <= MAX_CLASSES:
        _branch_on_outlines(bounds, classes)


def _branch_on_outlines(bounds: Bounds, classes: Classes) -> None:
    bounds.check_time()  # The import below is slow, as it loads NumPy and HiGHS.
    from upsolve.factory.solving.patterns.branching import branch_on_outlines

    branch_on_outlines(bounds, classes)


def _generate_columns(bounds: Bounds) -> None:
    bounds.check_time()  # The import below is slow, as it loads NumPy and HiGHS.
    from upsolve.factory.solving.columns.branching import branch_and_price

    branch_and_price(bounds)
