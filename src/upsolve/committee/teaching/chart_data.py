"""The numbers behind a committee's charts, thinned out so that any size is quick."""

from math import erf, sqrt
from typing import NamedTuple

from upsolve.canvas.excerpts import spread
from upsolve.committee.model import Result
from upsolve.committee.solving import solver
from upsolve.committee.solving.votes import MAX_DISTRIBUTION_VOTERS, tie_curve, yes_distribution

_MOST_SPLITS = 41
_CURVE_VOTES = 2 * 10**7  # A split takes O(K), so this caps the splits tried times K.
_TAILS = 4  # The chart of votes reaches this many standard deviations from the mean.


class Member(NamedTuple):
    rank: int
    chance: float
    chosen: bool


def members(result: Result, most: int) -> list[Member]:
    """Evenly spaced members, from the lowest chance to the highest."""
    chances, split = result.case.chances, result.split
    (_, odds), left_out = solver.rank(chances), len(chances) - result.case.seats
    ranks = spread(len(chances), most)
    return [
        Member(rank, yes, not split <= rank < split + left_out)
        for rank, (yes, _) in zip(
            ranks, solver.as_voters(odds[rank] for rank in ranks), strict=True
        )
    ]


def curve(result: Result) -> dict[int, float]:
    """The logarithm of the chance of a tie at the best split, and at evenly spaced others."""
    seats = result.case.seats
    splits = spread(seats + 1, max(3, min(_MOST_SPLITS, _CURVE_VOTES // seats)))
    alike = seats == len(result.case.chances)  # Then every split takes everyone.
    logs = [result.log10] * len(splits) if alike else tie_curve(result.case, splits, log10=True)
    points = dict(zip(splits, logs, strict=True)) | {result.split: result.log10}
    return dict(sorted(points.items()))


def moments(result: Result) -> tuple[float, float]:
    """The mean and the standard deviation of the committee's count of yes votes."""
    backend, odds = solver.rank(result.case.chances)
    chosen = backend.committee(odds, result.case.seats, result.split)
    mean, variance = backend.bloc(chosen).moments()
    return mean, sqrt(variance)


def votes(result: Result, most: int) -> dict[range, float]:
    """Runs of yes counts that span the likely ones and the tie, each with its highest chance.

    Past the limit for a distribution, the chances are the normal approximation's.
    """
    seats, (mean, deviation) = result.case.seats, moments(result)
    reach = round(_TAILS * deviation) + 2
    low = max(min(round(mean) - reach, seats // 2 - 1), 0)
    high = min(max(round(mean) + reach, seats // 2 + 1), seats)
    step = (high - low) // most + 1
    runs = [range(start, min(start + step, high + 1)) for start in range(low, high + 1, step)]
    if seats <= MAX_DISTRIBUTION_VOTERS:
        chances = yes_distribution(result.case.chances.take(result.members))
        return {run: max(chances[run.start : run.stop]) for run in runs}
    nearest = {run: min(max(round(mean), run[0]), run[-1]) for run in runs}
    scale = sqrt(2) * deviation or 1e-9
    return {
        run: (erf((count + 0.5 - mean) / scale) - erf((count - 0.5 - mean) / scale)) / 2
        for run, count in nearest.items()
    }
