"""The fast methods: reduce a factory to its components' shapes, and group those.

A factory is safe exactly when each component is balanced and complete. Lessons can only join
components, so a plan is a grouping, and a group of r workers ends with r^2 skills.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from math import inf
from time import monotonic

from upsolve.core.errors import Unproven
from upsolve.factory.model import Factory, Result, Shape, component_shapes
from upsolve.factory.solving.grouping import Grouping, best_grouping, by_columns, by_search

Technique = Callable[[Mapping[Shape, int], float], Grouping]

_SLACK = 0.05  # seconds: HiGHS keeps its own clock, and may stop just short of ours
_TINY_SIZE = 7  # so few sets of shapes are this small that a long file keeps repeating them


def solve(case: Factory, seconds: float) -> Result:
    if case.size <= _TINY_SIZE:
        cost, groups = _tiny_grouping(tuple(component_shapes(case)))
        return Result(case, cost - case.skill_count, groups)
    return _solve_with(best_grouping, case, seconds)


@cache
def _tiny_grouping(shapes: tuple[Shape, ...]) -> tuple[int, tuple[tuple[Shape, ...], ...]]:
    groups, cost, _ = best_grouping(Counter(shapes), inf)
    return cost, tuple(groups)


def search(case: Factory, seconds: float) -> Result:
    return _solve_with(by_search, case, seconds)


def columns(case: Factory, seconds: float) -> Result:
    return _solve_with(by_columns, case, seconds)


def _solve_with(technique: Technique, case: Factory, seconds: float) -> Result:
    deadline = monotonic() + seconds
    groups, cost, lower_bound = technique(Counter(component_shapes(case)), deadline)
    known = case.skill_count
    result = Result(case, cost - known, tuple(groups))
    if lower_bound < cost:
        raise Unproven(
            result, max(lower_bound - known, 0), out_of_time=monotonic() >= deadline - _SLACK
        )
    return result
