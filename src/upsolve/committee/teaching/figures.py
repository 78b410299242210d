"""The figures and the worked numbers that the statement and the editorial of committee call for."""

from collections.abc import Sequence
from math import comb, log10

from upsolve.canvas.charts import Plot, ceiling
from upsolve.canvas.figure import Figure
from upsolve.canvas.panel import Panel, hue
from upsolve.committee.model import Department, Result
from upsolve.committee.solving import PUZZLE
from upsolve.committee.solving.votes import tie_chance, tie_curve, yes_distribution

_LONGEST_BAR = 30


def power_of_ten(number: float) -> str:
    return f"10^{round(log10(number))}".replace("-", "−")


def appointed(result: Result) -> list[int]:
    return [member + 1 for member in result.members]


def votes(result: Result) -> Figure:
    """The chance of each count of yes votes in the best committee."""
    chances = yes_distribution(result.case.chances.take(result.members))
    return _chart("How the vote goes", "yes votes", chances, result.case.seats // 2, "a tie")


def curve(result: Result) -> Figure:
    """The chance of a tie at each split."""
    return _chart("The chance of a tie", "split", tie_curve(result.case), result.split, "the best")


def most_votes(members: int) -> int:
    """The most tying votes that the brute force adds up, over all the committees of a case."""
    return max(comb(members, k) * comb(k, k // 2) for k in range(2, members + 1, 2))


def rare(members: int, chance: float) -> str:
    """The chance that so many equal members tie, in scientific notation."""
    tie = PUZZLE.solve(Department([chance] * members, members)).chance
    return f"{tie:.2e}".replace("e-", " × 10^−")


def _chart(title: str, axis: str, chances: Sequence[float], marked: int, mark: str) -> Figure:
    """A bar for each chance, numbered from 0, with one of them picked out."""
    sketch = [f"{axis}  probability"]
    panel = Panel(title, f"Each bar is a probability, and the solid one is {mark}.")
    plot = Plot(panel, (-0.5, len(chances) - 0.5), (0, ceiling(*chances)))
    plot.label(axis, range(len(chances)))
    for number, chance in enumerate(chances):
        bar = "=" * round(chance / max(chances) * _LONGEST_BAR)
        arrow = f" <- {mark}" if number == marked else ""
        sketch.append(f"{number:>{len(axis)}}  {chance:.6f} {bar}{arrow}")
        (left, top), (right, bottom) = plot.at(number - 0.4, chance), plot.at(number + 0.4, 0)
        pen = panel.part(f"{axis} {number}: {chance:.6f}", hue(2 if number == marked else 0))
        pen.box((left, top), right - left, bottom - top, "solid" if number == marked else "tint")
        pen.box((left, top), right - left, bottom - top, "outline")
        pen.text(((left + right) / 2, top - 9), f"{chance:.3f}", size=10)
    return Figure(sketch, [panel])


HELPERS = appointed, curve, most_votes, power_of_ten, rare, tie_chance, votes
