"""Curves across a garden that meet only if their pairs cross.

Stretch the rectangle into a disc. There, the arcs that meet the rim at right angles have that
property, and mapping them back smoothly keeps it.
"""

from math import cos, pi, sqrt

from upsolve.canvas.grid import Grid
from upsolve.canvas.panel import Point

_STEPS = 48


def chord(grid: Grid, start: Point, end: Point) -> list[Point]:
    """The points of the curve between two points on a grid's edge."""
    x, y = (grid.left + grid.right) / 2, (grid.top + grid.bottom) / 2
    across, down = grid.right - x, grid.bottom - y
    a, b = (_to_disc((u - x) / across, (v - y) / down) for u, v in (start, end))
    straight = (a + (b - a) * (1 - cos(pi * step / _STEPS)) / 2 for step in range(_STEPS + 1))
    arc = (z / (1 + _root(1 - abs(z) ** 2)) for z in straight)
    return [
        (x + across * _to_square(z.real, z.imag), y + down * _to_square(z.imag, z.real))
        for z in arc
    ]


def _to_disc(x: float, y: float) -> complex:
    return complex(x * sqrt(1 - y * y / 2), y * sqrt(1 - x * x / 2))


def _to_square(u: float, v: float) -> float:
    """The first coordinate of the inverse of ``_to_disc``."""
    middle, swing = 2 + u * u - v * v, sqrt(8) * u
    return (_root(middle + swing) - _root(middle - swing)) / 2


def _root(square: float) -> float:
    return sqrt(max(square, 0))  # on the rim, rounding can fall just short of 0
