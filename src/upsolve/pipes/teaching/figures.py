"""The figures and the worked numbers that the statement and the editorial of pipes call for."""

from upsolve.canvas.figure import Figure
from upsolve.pipes.model import Result
from upsolve.pipes.teaching import draw, explain


def board(result: Result) -> Figure:
    """A board before and after its clicks, or with its fault."""
    return Figure(list(explain.sketch(result)), list(draw.panels(result)))


HELPERS = (board,)
