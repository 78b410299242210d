"""The fast methods: reduce a factory to its components' shapes, and group those.

A factory is safe exactly when each component is balanced and complete. Lessons can only join
components, so a plan is a grouping, and a group of r workers ends with r^2 skills.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from time import monotonic

from upsolve.errors import Unproven
from upsolve.factory.grouping import Grouping, best_grouping, by_columns, by_search
from upsolve.factory.model import Factory, Result, Shape, component_shapes

Technique = Callable[[Mapping[Shape, int], float], Grouping]


def solve(case: Factory, seconds: float) -> Result:
    return _solve_with(best_grouping, case, seconds)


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
        raise Unproven(result, max(lower_bound - known, 0))
    return result
