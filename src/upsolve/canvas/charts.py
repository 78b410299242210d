"""Plots with axes, and bar charts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from upsolve.canvas.panel import TALL, Panel, Point, text_width

_BAR_PITCH = 21
MOST_BARS = TALL // _BAR_PITCH


class Plot:
    """Maps values to points of a panel, and draws the vertical axis."""

    def __init__(
        self,
        panel: Panel,
        across: tuple[float, float],
        up: tuple[float, float],
        name: Callable[[float], str] = "{:.3g}".format,
    ) -> None:
        self._panel, self._across, self._up = panel, across, up
        levels = [up[0], (up[0] + up[1]) / 2, up[1]]
        self.left = max(text_width(name(level), 10) for level in levels) + 8
        self.right, self.top, self.bottom = panel.width - 4, 20, TALL - 34
        for level in levels:
            _, y = self.at(across[0], level)
            panel.line((self.left, y), (self.right, y), ink="faint" if level == up[0] else "rule")
            panel.text((self.left - 6, y), name(level), "muted", 10, "end")

    def at(self, x: float, y: float) -> Point:
        """The point for a pair of values, which are clamped to the axes' ranges."""
        return (
            self.left + _share(x, *self._across) * (self.right - self.left),
            self.bottom - _share(y, *self._up) * (self.bottom - self.top),
        )

    def label(self, name: str, ticks: Sequence[int]) -> None:
        """Name the horizontal axis, and number as many of these ticks as fit, in this order."""
        for tick in ticks:
            self.write(self.at(tick, 0)[0], self.bottom + 14, tick, "muted")
        self.write((self.left + self.right) / 2, self.bottom + 29, name, "muted")

    def write(self, x: float, y: float, words: object, ink: str) -> None:
        """A label as near to x as the panel allows, if that place is free."""
        half = text_width(words, 10) / 2 + 1
        x = min(max(x, half), self._panel.width - half)
        self._panel.text((x, y), words, ink, 10, optional=True)


def ceiling(*values: float) -> float:
    """A round number for the top of a scale that starts at 0.

    >>> ceiling(0.1, 0.37), ceiling(0.0)
    (0.4, 1.0)
    """
    digits, exponent = f"{max(values) or 1:e}".split("e")
    step = next(step for step in (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10) if step >= float(digits))
    return float(f"{step}e{exponent}")


def _share(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)


class Bar(NamedTuple):
    name: str
    value: int
    ink: str


def bars(panel: Panel, rows: Sequence[Bar]) -> Panel:
    """Draw horizontal bars, each with its name on the left and its value on the right."""
    left = max(text_width(bar.name) for bar in rows) + 10
    most = max(bar.value for bar in rows)
    scale = (panel.width - left - text_width(most) - 12) / (most or 1)
    for place, (name, value, ink) in enumerate(rows):
        y, length = _BAR_PITCH * (place + 0.5), max(value * scale, 1)
        pen = panel.part(f"{name}: {value}", ink)
        pen.text((left - 8, y), name, "strong", anchor="end")
        pen.box((left, y - 6), length, 12)
        pen.text((left + length + 6, y), value, "muted", anchor="start")
    return panel
