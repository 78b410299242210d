"""Set aside what is certain, and hand the rest to the technique that suits it."""

from collections import Counter
from collections.abc import Callable
from math import inf

from upsolve.factory.solving.grouping.bracket import Bracket, GiveUp
from upsolve.factory.solving.grouping.giants import take_giants
from upsolve.factory.solving.grouping.greedy import greedy
from upsolve.factory.solving.grouping.model import Counts, Group, Grouping, Plan, cost_of
from upsolve.factory.solving.grouping.padding import take_padded
from upsolve.factory.solving.grouping.search import search

# About a quarter of the time that it takes to import NumPy and HiGHS, and many times what any
# factory of the contest's size needs.
SEARCH_BUDGET = 400_000


def best_grouping(counts: Counts, deadline: float) -> Grouping:
    """The cheapest grouping, or the best found when time.monotonic() reaches the deadline."""
    return _solve(counts, deadline, _short_search, greedy, _columns, _full_search)


def by_search(counts: Counts, deadline: float) -> Grouping:
    """The same, by the memoised search alone."""
    return _solve(counts, deadline, greedy, _full_search)


def by_columns(counts: Counts, deadline: float) -> Grouping:
    """The same, by column generation alone."""
    return _solve(counts, deadline, greedy, _columns)


def _short_search(bracket: Bracket) -> None:
    search(bracket, SEARCH_BUDGET)


def _full_search(bracket: Bracket) -> None:
    search(bracket, inf)


def _columns(bracket: Bracket) -> None:
    bracket.check_time()
    from upsolve.factory.solving.grouping.columns import branch_and_price  # imports NumPy and HiGHS

    branch_and_price(bracket)


def _solve(counts: Counts, deadline: float, *phases: Callable[[Bracket], None]) -> Grouping:
    settled: Plan = Counter({(s,): count for s, count in counts.items() if s[0] == s[1]})
    rest = {s: count for s, count in sorted(counts.items()) if count and s[0] != s[1]}
    settled.update(take_padded(rest))
    settled.update(take_giants(rest))
    bracket = Bracket(rest, deadline)
    for phase in phases:
        if bracket.closed:
            break
        try:
            phase(bracket)
        except GiveUp:
            continue
    groups: list[Group] = []
    for group, times in (*settled.items(), *bracket.plan.items()):
        groups += [group] * times
    fixed = cost_of(settled)
    return Grouping(groups, fixed + bracket.cost, fixed + bracket.bound)
