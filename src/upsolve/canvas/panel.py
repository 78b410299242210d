"""A panel, and the pen that draws on it. Lengths are CSS pixels from the top left corner."""

from collections.abc import Callable, Iterable
from math import inf
from typing import Literal

import drawsvg

FULL, HALF, THIRD = 720, 348, 224  # panels' widths: one, two or three fill a row
GUTTER = 24
TALL = 300  # Panels aim for this height, so that all pictures have a similar shape.

_HUES = 7
_ADVANCE = 0.61  # the width of a monospaced character, as a share of the font size

Point = tuple[float, float]
Runs = Iterable[Iterable[Point]]
Form = Literal["solid", "tint", "ring", "outline"]  # A ring is an outline with an opaque inside.
Anchor = Literal["start", "middle", "end"]


def hue(number: int) -> str:
    return f"hue{number % _HUES}"


def text_width(words: object, size: float = 11) -> float:
    return len(str(words)) * size * _ADVANCE


class Part:
    """Marks that light up together. A page needs their place to scroll them into view."""

    def __init__(self, label: str) -> None:
        self.label, self.top, self.bottom = label, inf, -inf


class Pen:
    """Draws into one group of a panel. A mark with no ink of its own takes the group's."""

    def __init__(self, panel: "Panel", group: drawsvg.Group, part: Part | None = None) -> None:
        self._panel, self.group, self._part = panel, group, part

    def lines(self, runs: Runs, ink: str = "", width: float = 1, dashed: bool = False) -> None:
        """Polylines, as one element."""
        self._stroke("".join("M" + self._points(run) for run in runs), ink, width, dashed)

    def line(self, *points: Point, ink: str = "", width: float = 1, dashed: bool = False) -> None:
        self.lines([points], ink, width, dashed)

    def curves(self, bends: Runs, ink: str = "", width: float = 1, dashed: bool = False) -> None:
        """Quadratic curves, each a start, a corner to round off and an end."""
        path, last = "", None
        for start, *rest in bends:
            path += "" if start == last else "M" + self._points([start])
            path += "Q" + self._points(rest)
            last = rest[-1]
        self._stroke(path, ink, width, dashed)

    def box(
        self, corner: Point, width: float, height: float, form: Form = "solid", ink: str = ""
    ) -> None:
        self._cover(corner[1], corner[1] + height)
        sizes = map(_short, (*corner, width, height))
        rounding = _short(min(3, width / 4, height / 4))
        self.group.append(drawsvg.Rectangle(*sizes, rx=rounding, class_=_classes(form, ink)))

    def area(self, outline: Iterable[Point], form: Form = "solid") -> None:
        self.group.append(drawsvg.Path(f"M{self._points(outline)}Z", class_=form, stroke_width=0))

    def disc(self, centre: Point, radius: float, form: Form = "solid", ink: str = "") -> None:
        self._cover(centre[1] - radius, centre[1] + radius)
        sizes = map(_short, (*centre, radius))
        self.group.append(drawsvg.Circle(*sizes, class_=_classes(form, ink)))

    def token(
        self, centre: Point, radius: float, name: object, ink: str = "", hollow: bool = False
    ) -> None:
        """A disc with a name of up to three characters."""
        self.disc(centre, radius, "ring" if hollow else "solid", ink)
        size = radius * (1.2, 1.02, 0.93)[len(str(name)) - 1]
        self.text(centre, name, f"strong {ink if hollow else 'paper'}", size)

    def cross(self, centre: Point, radius: float) -> None:
        """The mark of a fault."""
        (x, y), arm = centre, 0.38 * radius
        self.disc(centre, radius, ink="bad")
        arms = [[(x - arm, y - side), (x + arm, y + side)] for side in (arm, -arm)]
        self.lines(arms, "paper", radius / 4)

    def text(
        self,
        at: Point,
        words: object,
        ink: str = "",
        size: float = 11,
        anchor: Anchor = "middle",
        *,
        turned: bool = False,
        optional: bool = False,
    ) -> None:
        """One line, centred on ``at``'s height; if ``turned``, it reads upwards.

        An ``optional`` label is left out where it would touch an earlier one.
        """
        (x, y), length = at, text_width(words, size)
        ahead = length * {"start": 0.5, "middle": 0, "end": -0.5}[anchor]
        centre = (x, y - ahead) if turned else (x + ahead, y)
        width, height = (1.2 * size, length + 4) if turned else (length + 4, 1.2 * size)
        if self._panel.claim(centre, width, height, anyway=not optional):
            self._cover(centre[1] - height / 2, centre[1] + height / 2)
            label = drawsvg.Text(
                str(words),
                _short(size),
                _short(x),
                _short(y + 0.35 * size),
                class_=_classes(ink, "" if anchor == "middle" else anchor) or None,
                transform=f"rotate(-90 {_short(x)} {_short(y)})" if turned else None,
            )
            self.group.append(label)

    def _stroke(self, path: str, ink: str, width: float, dashed: bool) -> None:
        if path:
            dashes = f"{_short(width + 2)} {_short(2 * width + 2)}" if dashed else None
            style = {"stroke_width": _short(width), "stroke_dasharray": dashes}
            self.group.append(drawsvg.Path(path, class_=ink or None, **style))

    def _points(self, points: Iterable[Point]) -> str:
        points = list(points)
        self._cover(min(y for _, y in points), max(y for _, y in points))
        return " ".join(f"{_short(x)},{_short(y)}" for x, y in points)

    def _cover(self, top: float, bottom: float) -> None:
        self._panel.height = max(self._panel.height, int(bottom) + 4)
        if part := self._part:
            part.top, part.bottom = min(part.top, top), max(part.bottom, bottom)


class Panel(Pen):
    """A titled picture with a note below it. It grows as tall as what is drawn on it."""

    def __init__(self, title: str, note: str = "", width: int = HALF) -> None:
        super().__init__(self, drawsvg.Group())
        self.title, self.note, self.width, self.height = title, note, width, 0
        self.lead = ""  # words that a sheet puts between the title and the picture
        self.parts: list[Part] = []
        self.narrow: Callable[[], Panel] | None = None  # draws a wide panel again, for a phone
        self._labels: list[tuple[float, float, float, float]] = []

    def part(self, label: str, ink: str = "") -> Pen:
        """A pen whose marks light up together. The label is for tooltips and screen readers."""
        self.parts.append(Part(label))
        classes = _classes(f"part{len(self.parts)}", "part", ink)
        group = drawsvg.Group(class_=classes, tabindex=-1, role="img")
        group.append(drawsvg.Title(label))
        self.group.append(group)
        return Pen(self, group, self.parts[-1])

    def claim(self, centre: Point, width: float, height: float, anyway: bool = False) -> bool:
        """Reserve room for a label if it is free or ``anyway`` is set. Return whether it was."""
        x, y = centre
        inside = width / 2 - 2 <= x <= self.width - width / 2 + 2
        apart = (
            2 * abs(x - u) >= width + w or 2 * abs(y - v) >= height + h
            for u, v, w, h in self._labels
        )
        if free := anyway or (inside and all(apart)):
            self._labels.append((x, y, width, height))
        return free


def _short(length: float) -> float:
    return round(length) if abs(length - round(length)) < 0.05 else round(length, 1)


def _classes(*names: str) -> str:
    return " ".join(names).strip()
