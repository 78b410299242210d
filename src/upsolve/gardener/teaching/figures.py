"""The figures and the worked numbers that the statement and the editorial of gardener call for."""

from upsolve.canvas.figure import Figure
from upsolve.gardener.model import Result
from upsolve.gardener.teaching import draw, explain
from upsolve.gardener.tracing import path


def maze(result: Result, title: str) -> Figure:
    """A maze with its courtiers and paths, or the pairs that no maze can join."""
    (panel,) = draw.panels(result)
    panel.title = title
    return Figure([title, *explain.sketch(result)], [panel])


def turns(result: Result, courtier: int) -> int:
    """How many hedges a courtier meets. Here courtiers count from 1."""
    return len(path(result.answer or (), courtier - 1))


HELPERS = {"maze": maze, "turns": turns}
