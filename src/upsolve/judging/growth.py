"""What measured times say about the time at a larger size.

The estimate is a power law through two finished runs: the last one, and the latest that was clearly
quicker. It errs on the low side. An exponential time outgrows any power law, and a time that is
lost in the noise is taken to be as large as the noise.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from upsolve.judging.verdicts import Timing
from upsolve.running.runs import Run

MOST_ROWS = 8

_LEAST_NOISE_SECONDS = 0.01
_CLEARLY = 5  # One time is clearly above another if it is this many times as long.
_STEEPEST = 40  # A higher exponent would say nothing more, and could overflow.
_UNITS = (("year", 31_557_600), ("day", 86_400), ("hour", 3600), ("minute", 60))


class PowerLaw(NamedTuple):
    """The time is ``seconds`` at ``size``, less the program's start-up."""

    start: int  # The law was measured from this size up to ``size``.
    size: int
    seconds: float
    exponent: float

    def at(self, size: int) -> float:
        return float(self.seconds * (size / self.size) ** self.exponent)


def stopped_at(size: int, run: Run) -> Timing:
    """The row for a run that was stopped. It may have spent its time asleep."""
    return Timing(size, round(max(run.seconds, run.wall_seconds), 3), finished=False)


def noise(timings: Sequence[Timing]) -> float:
    """How far two runs of the same work may differ. The quickest run shows the start-up."""
    return max(_LEAST_NOISE_SECONDS, min(timing.seconds for timing in timings) / 4)


def power_law(timings: Sequence[Timing]) -> PowerLaw | None:
    """The growth of timings in order of size, or None if they show none.

    >>> law = power_law([Timing(1, 0.02), Timing(10, 0.12), Timing(30, 0.92)])
    >>> round(law.exponent, 2), round(law.at(300))
    (2.0, 90)
    """
    finished = [timing for timing in timings if timing.finished]
    if not finished:
        return None
    start_up, last = min(timing.seconds for timing in finished), finished[-1]
    work = last.seconds - start_up
    for earlier in reversed(finished[:-1]):
        ratio = work / max(earlier.seconds - start_up, noise(finished))
        if ratio >= _CLEARLY and 0 < earlier.size < last.size:
            exponent = log(ratio) / log(last.size / earlier.size)
            return PowerLaw(earlier.size, last.size, work, min(exponent, _STEEPEST))
    return None


def by_input_size(passes: Sequence[Timing], stopped: Timing) -> list[Timing]:
    """A table from tests that have run anyway: each one that is slower than all shorter ones."""
    rows: list[Timing] = []
    for timing in sorted(passes, key=lambda timing: (timing.size, -timing.seconds)):
        if timing.size < stopped.size and (not rows or timing.seconds > rows[-1].seconds):
            rows.append(timing)
    return [*rows, stopped][-MOST_ROWS:]


def forecast(timings: Sequence[Timing], size: int, subject: str) -> str:
    """A sentence on the time of ``subject``, which has the given size."""
    last = timings[-1]
    if last.finished and last.size == size:
        return f"No estimate is needed: {subject} took {duration(last.seconds)}."
    law = power_law(timings)
    pace = "like"
    if law and not last.finished and law.size < last.size:
        work = last.seconds - min(timing.seconds for timing in timings)
        if work > law.at(last.size):  # The run that was stopped shows a steeper growth.
            exponent = log(work / law.seconds) / log(last.size / law.size)
            law, pace = PowerLaw(law.size, last.size, work, min(exponent, _STEEPEST)), "faster than"
    if law and (last.finished or law.at(size) > last.seconds):
        return (
            f"This is an estimate, and more likely too low than too high: {subject} would take "
            f"{duration(law.at(size))}. From size {law.start} to {law.size}, the time grew "
            f"{pace} size^{law.exponent:.1f}."
        )
    if last.finished:
        return "There is no estimate: these runs were too quick to show any growth."
    if len(timings) == 1:
        return "There is no estimate: not even the smallest input was finished."
    return (
        f"There is no estimate: the time jumps at size {last.size}, as it does for an endless "
        "loop or for very steep growth."
    )


def duration(seconds: float) -> str:
    """A rough time in the unit that suits it.

    >>> duration(0.256), duration(9000), duration(1e30)
    ('0.26 s', 'about 2.5 hours', 'over a million years')
    """
    if seconds > 1e6 * _UNITS[0][1]:
        return "over a million years"
    for unit, length in _UNITS:
        if seconds >= 2 * length:
            return f"about {float(f'{seconds / length:.2g}'):,g} {unit}s"
    return f"{float(f'{seconds:.2g}'):g} s"
