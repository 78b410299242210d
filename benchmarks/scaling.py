"""How time and memory grow with the size of the job."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import drawsvg

from benchmarks.inputs import Maker, department, generated, lineup
from benchmarks.measure import UPSOLVE, Cost, print_header, print_row, run, typical
from upsolve.core.files import write_whole


class Series(NamedTuple):
    puzzle: str
    unit: str
    powers: range  # of ten
    make: Callable[[int], Maker]
    colour: str


def _square(puzzle: str, family: str) -> Callable[[int], Maker]:
    return lambda cells: generated(puzzle, size=math.isqrt(cells), family=family)


SERIES = (
    Series("pipes", "cells", range(4, 9), _square("pipes", "every-letter"), "#0072b2"),
    Series("showdown", "players", range(4, 10), lambda n: lineup(round(math.log2(n))), "#b35c00"),
    Series("committee", "members", range(4, 8), lambda n: department(n, n // 2), "#007a5a"),
    Series("gardener", "cells", range(4, 10), _square("gardener", "long-paths"), "#a8467f"),
    Series("factory", "cells", range(4, 9), _square("factory", "dense"), "#555555"),
)
_POWERS = range(4, 10)


def report(folder: Path, only: str, repeats: int, plot: Path | None) -> None:
    print_header("size", *(f"10^{power}" for power in _POWERS))
    curves = {}
    for series in SERIES:
        if only in series.puzzle:
            costs = curves[series] = [_cost(folder, series, p, repeats) for p in series.powers]
            cells = [f"{cost.seconds:.2f} s, {cost.mib:.0f} MiB" for cost in costs]
            print_row(
                f"{series.puzzle}, {series.unit}", *cells, *[""] * (len(_POWERS) - len(cells))
            )
    if plot:
        write_whole(plot, _draw(curves))


def _cost(folder: Path, series: Series, power: int, repeats: int) -> Cost:
    input, output = folder / "scaling.in", folder / "scaling.out"
    input.write_text(series.make(10**power)())
    return typical([run([*UPSOLVE, "solve", series.puzzle], input, output) for _ in range(repeats)])


def _draw(curves: dict[Series, list[Cost]]) -> str:
    def x(power: float) -> float:
        return 70 + 90 * (power - _POWERS[0])

    def y(seconds: float) -> float:
        return round(180 - 120 * math.log10(seconds / 0.3), 1)

    plot = drawsvg.Drawing(700, 360, font_family="sans-serif")
    plot.append_title("CPU time against size, on logarithmic axes")
    plot.append(drawsvg.Rectangle(0, 0, 700, 360, fill="white"))
    for seconds in (0.03, 0.1, 0.3, 1, 3):
        plot.append(drawsvg.Line(x(4), y(seconds), x(9), y(seconds), stroke="#ddd"))
        plot.append(drawsvg.Text(f"{seconds} s", 13, x(4) - 10, y(seconds) + 4, text_anchor="end"))
    for power in _POWERS:
        plot.append(
            drawsvg.Text("10" + "⁰¹²³⁴⁵⁶⁷⁸⁹"[power], 13, x(power), 322, text_anchor="middle")
        )
    plot.append(drawsvg.Text("CPU time of upsolve solve, start-up included", 15, x(4), 28))
    plot.append(drawsvg.Text("size of the case", 13, x(6.5), 346, text_anchor="middle"))
    for index, (series, costs) in enumerate(curves.items()):
        line = {"stroke": series.colour, "stroke_width": 2, "fill": "none"}
        line["stroke_dasharray"] = ("none", "8 3", "2 3", "12 3 2 3", "4 4")[index]
        points = [(x(p), y(cost.seconds)) for p, cost in zip(series.powers, costs, strict=True)]
        plot.append(drawsvg.Lines(*(value for point in points for value in point), **line))
        plot.extend(drawsvg.Circle(*point, 3, fill=series.colour) for point in points)
        level = 70 + 24 * index
        plot.append(drawsvg.Line(532, level, 562, level, **line))
        plot.append(drawsvg.Text(f"{series.puzzle} ({series.unit})", 12, 568, level + 4))
    return str(plot.as_svg()) + "\n"
