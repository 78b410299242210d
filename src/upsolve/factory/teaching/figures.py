"""The figures and the worked numbers that the statement and the editorial of factory call for."""

from collections import Counter
from itertools import groupby

from upsolve.canvas.figure import Figure
from upsolve.factory.judging.building import tidy
from upsolve.factory.model import Factory, Result, Shape, component_shapes
from upsolve.factory.solving import PUZZLE
from upsolve.factory.solving.methods import subset_count
from upsolve.factory.solving.safety import BadDay, bad_day
from upsolve.factory.teaching import draw, explain

_WORST = Counter({(0, 1): 6, (1, 0): 5, (1, 1): 3})
_WORST.update([(1, 2), (1, 3), (1, 4), (2, 1), (2, 2), (3, 1), (3, 2), (4, 1)])


def day(case: Factory) -> Figure:
    """A bad day in a factory that is not safe."""
    bad = bad_day(case)
    assert bad
    return _day(case, bad)


def chain(case: Factory) -> Figure:
    """The bad day on which each worker takes the next one's machine."""
    last = case.size - 1
    choices = tuple((worker, worker + 1) for worker in range(last))
    assert all(case.knows(*choice) for choice in choices)
    assert not case.knows(last, 0)
    return _day(case, BadDay(choices, stuck=(last,), idle=(0,)))


def _day(case: Factory, bad: BadDay) -> Figure:
    sketch = [f"worker {w + 1} takes machine {m + 1}" for w, m in bad.choices]
    stuck = zip(bad.stuck, bad.idle, strict=True)
    sketch += [f"worker {w + 1} cannot run machine {m + 1}, which stays idle" for w, m in stuck]
    return Figure(sketch, [draw.day_panel(case, bad, "A day that goes wrong")])


def blocks(result: Result) -> Figure:
    """The skills in their groups, with the lessons marked."""
    return Figure(list(explain.matrix_lines(result)), [draw.blocks_panel(result)])


def shapes(case: Factory) -> list[Shape]:
    return sorted(component_shapes(case), reverse=True)


def matrix(*shapes: Shape) -> str:
    """The text of a case whose components have these shapes."""
    return PUZZLE.write_case(tidy(shapes))


def least_sum(*shapes: Shape) -> int:
    return sum(len(group.workers) ** 2 for group in PUZZLE.solve(tidy(shapes)).groups)


def worst_case() -> list[tuple[int, list[Shape]]]:
    """The shapes with the most subsets at N = 25, by their number of copies."""
    return [(copies, list(kinds)) for copies, kinds in groupby(_WORST, _WORST.__getitem__)]


def worst_subsets() -> int:
    return subset_count(tidy(_WORST.elements()))


HELPERS = blocks, chain, day, least_sum, matrix, shapes, worst_case, worst_subsets
