"""Three charts: who is chosen, what each split gives, and how the committee votes."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import inf

from upsolve.canvas.charts import Plot, ceiling
from upsolve.canvas.panel import HALF, THIRD, Form, Panel, hue
from upsolve.committee.model import Result
from upsolve.committee.teaching import chart_data
from upsolve.committee.teaching.explain import ends, rounded, run_name, votes_notes
from upsolve.core.numerals import DECIMAL

_MOST_MEMBERS = 200
_MOST_UNSORTED = 40
_MOST_NUMBERED = 16
_MOST_RUNS = 45
_LOWEST_BAR = 0.008  # A bar is at least this high, so that a chance of 0 can be seen.
_LEAST_LINEAR = -4  # Below this power of ten, the curve shows logarithms.

_LOW, _HIGH, _BEST = hue(0), hue(1), hue(2)


def panels(result: Result) -> Iterator[Panel]:
    yield _members(result)
    yield _curve(result)
    yield _votes(result, THIRD)


def compare(result: Result, claim: Sequence[str]) -> Iterator[Panel]:
    """A best committee in the order of the input, and its vote with a claimed chance as a line."""
    if len(result.case.chances) <= _MOST_UNSORTED:
        yield _as_given(result)
    drawable = claim and re.fullmatch(DECIMAL, claim[0]) and 0 <= float(claim[0]) <= 1
    yield _votes(result, HALF, float(claim[0]) if drawable else None)


def _as_given(result: Result) -> Panel:
    chances = list(map(float, result.case.chances.yes))
    panel = Panel("Chance of a yes", "The solid bars are one best committee.")
    plot = Plot(panel, (0.5, len(chances) + 0.5), (0, 1))
    plot.label("members, as in the input", range(1, len(chances) + 1))
    for member, chance in enumerate(chances):
        chosen = member in result.members
        label = f"member {member + 1}: {chance:g}, {'chosen' if chosen else 'left out'}"
        x, y = plot.at(member + 0.6, max(chance, _LOWEST_BAR))
        width = plot.at(member + 1.4, 0)[0] - x
        pen = panel.part(label, _LOW if chosen else "muted")
        pen.box((x, y), width, plot.bottom - y, "solid" if chosen else "tint")
        if width > 24:
            pen.text((x + width / 2, y - 8), rounded(chance, 2), size=10)
    return panel


def _members(result: Result) -> Panel:
    count, split = len(result.case.chances), result.split
    shown = chart_data.members(result, _MOST_MEMBERS)
    note = "Solid bars are chosen, and pale ones left out."
    if result.case.seats < count:
        note += f" From the left, the solid ones are {ends(result)}."
    note += f" Summarised by {len(shown)} members." if len(shown) < count else ""
    panel = Panel("Chance of a yes", note, THIRD)
    plot = Plot(panel, (0, len(shown)), (0, 1))
    plot.label("members, by chance", [])
    width = (plot.right - plot.left) / len(shown)
    if len(shown) <= _MOST_NUMBERED:
        for place, member in enumerate(shown):
            at, ink = (
                (plot.at(place + 0.5, 0)[0], plot.bottom + 12),
                "" if member.chosen else "muted",
            )
            panel.text(at, member.number, ink, 10, turned=len(shown) > 10)
    kinds = {
        (True, True): (f"{split} low", _LOW),
        (True, False): (f"{result.case.seats - split} high", _HIGH),
        (False, False): (f"{count - result.case.seats} out", "muted"),
    }
    captions = []
    for kind, run in groupby(enumerate(shown), lambda item: (item[1].chosen, item[1].rank < split)):
        (name, ink), bars = kinds[kind], list(run)
        pen = panel.part(f"members: {name}", ink)
        form: Form = "solid" if kind[0] else "tint"
        corners = [plot.at(place, max(member.chance, _LOWEST_BAR)) for place, member in bars]
        if width < 4:  # The bars are too thin to have gaps between them.
            steps = [(x + side, y) for x, y in corners for side in (0, width)]
            pen.area([(steps[0][0], plot.bottom), *steps, (steps[-1][0], plot.bottom)], form)
        else:
            for (x, y), (_, member) in zip(corners, bars, strict=True):
                pen.box((x + 0.1 * width, y), 0.8 * width, plot.bottom - y, form)
                if width > 26:  # A tall bar has its figure inside, clear of the captions.
                    inside, figure = member.chance > 0.9, rounded(member.chance, 2)
                    ink_on = "paper" if inside and member.chosen else ""
                    pen.text((x + width / 2, y + (9 if inside else -8)), figure, ink_on, 10)
        captions.append((not kind[0], plot.at((bars[0][0] + bars[-1][0] + 1) / 2, 0)[0], name, ink))
    for _, x, name, ink in sorted(captions):  # Where captions collide, the chosen members win.
        plot.write(x, plot.top - 14, name, f"strong {ink}")
    return panel


def _curve(result: Result) -> Panel:
    seats, logs = result.case.seats, chart_data.curve(result)
    linear = not -inf < result.log10 < _LEAST_LINEAR
    heights = {m: 10**log if linear else log for m, log in logs.items() if linear or log > -inf}
    note = "Split M seats M from the low end, and the rest from the high end."
    note += f" The ring is the best, M = {result.split}."
    note += f" Summarised by {len(logs)} splits." if len(logs) <= seats else ""
    note += " Those that cannot tie are left out." if len(heights) < len(logs) else ""
    panel = Panel("Chance of a tie" if linear else "Chance of a tie, log10", note, THIRD)
    if linear:
        plot = Plot(panel, (-seats / 20, seats * 1.05), (0, ceiling(*heights.values())))
    else:
        span = 2 * (min(heights.values()) // 2) - 2, 2 * (result.log10 // 2) + 2
        plot = Plot(panel, (-seats / 20, seats * 1.05), span, "{:.0f}".format)
    plot.label("split M", [result.split, 0, seats, seats // 2])
    points = {split: plot.at(split, height) for split, height in heights.items()}
    panel.line(*points.values(), ink="muted", width=1.5)
    for split, point in points.items():
        chance = f"{heights[split]:.6g}" if linear else f"10^{logs[split]:.2f}"
        pen = panel.part(f"M = {split}: {chance}", _BEST if split == result.split else "muted")
        pen.disc(point, 3.5 if len(points) < 20 else 2)
        if split == result.split:
            pen.disc(point, 7, "outline")
    return panel


def _votes(result: Result, width: int, claim: float | None = None) -> Panel:
    votes, half = chart_data.votes(result, _MOST_RUNS), result.case.seats // 2
    first, last = min(run[0] for run in votes), max(run[-1] for run in votes)
    note = f"A tie is {half} to {half}, and has chance {result.chance}."
    note = " ".join([note, *votes_notes(result, votes)])
    note += f" The dashed line is your {claim:g}." if claim is not None else ""
    panel = Panel("The committee's vote", note, width)
    plot = Plot(panel, (first - 0.5, last + 0.5), (0, ceiling(*votes.values(), claim or 0)))
    plot.label("yes votes", [half, first, last])
    for run, chance in votes.items():
        (x, y), (right, _) = plot.at(run[0] - 0.5, chance), plot.at(run[-1] + 0.5, 0)
        gap, y = (right - x) / 10, min(y, plot.bottom - 1)
        label = f"{run_name(run)} yes: {result.chance if half in run else f'{chance:.6g}'}"
        pen = panel.part(label, _BEST if half in run else "faint")
        wide = max(right - x - 2 * gap, 2)  # The tie is one count, and a run may be thousands.
        pen.box(((x + right - wide) / 2, y), wide, plot.bottom - y)
        if half in run:
            plot.write(plot.at(half, 0)[0], plot.top - 11, "tie", f"strong {_BEST}")
            middle = (x + right) / 2  # The pointer is dashed, so that nobody reads it as the bar.
            pen.line((middle, plot.top - 3), (middle, y - 2), ink="muted", dashed=True)
    if claim is not None:
        _, y = plot.at(0, claim)
        panel.line((plot.left, y), (plot.right, y), ink="bad", width=2, dashed=True)
    return panel
