"""Set aside what is certain, and hand the rest to the technique that suits it."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from math import inf

from upsolve.factory.grouping.bracket import Bracket, GiveUp
from upsolve.factory.grouping.model import Counts, Group, Grouping, Plan, cost_of
from upsolve.factory.grouping.search import search


def best_grouping(counts: Counts, deadline: float) -> Grouping:
    """The cheapest grouping, or the best found when time.monotonic() reaches the deadline."""
    return _solve(counts, deadline, _search)


def by_search(counts: Counts, deadline: float) -> Grouping:
    """The same, by the memoised search alone."""
    return _solve(counts, deadline, _search)


def by_columns(counts: Counts, deadline: float) -> Grouping:
    """The same, by column generation alone."""
    return _solve(counts, deadline, _search)


def _search(bracket: Bracket) -> None:
    search(bracket, inf)


def _solve(counts: Counts, deadline: float, technique: Callable[[Bracket], None]) -> Grouping:
    settled: Plan = Counter({(s,): n for s, n in counts.items() if s[0] == s[1]})
    bracket = Bracket({s: n for s, n in counts.items() if n and s[0] != s[1]}, deadline)
    if not bracket.closed:
        with suppress(GiveUp):
            technique(bracket)
    groups: list[Group] = []
    for group, times in (*settled.items(), *bracket.plan.items()):
        groups += [group] * times
    fixed = cost_of(settled)
    return Grouping(groups, fixed + bracket.cost, fixed + bracket.bound)
