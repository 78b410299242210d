"""The figures and the worked numbers that the statement and the editorial of factory call for."""

from upsolve.canvas.figure import Figure
from upsolve.factory.model import Factory
from upsolve.factory.solving import PUZZLE
from upsolve.factory.solving.safety import bad_day
from upsolve.factory.teaching import draw


def day(case: Factory) -> Figure:
    """A bad day in a factory that is not safe."""
    bad = bad_day(case)
    assert bad
    sketch = [f"worker {w + 1} ===== machine {m + 1}" for w, m in bad.choices]
    stuck = zip(bad.stuck, bad.idle, strict=True)
    sketch += [f"worker {w + 1}       machine {m + 1}   <- stuck, and idle" for w, m in stuck]
    return Figure(sketch, [next(draw.panels(PUZZLE.solve(case)))])


HELPERS = {"day": day}
