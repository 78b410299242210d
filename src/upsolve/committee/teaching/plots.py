"""The numbers behind a committee's charts, thinned out so that any size is quick."""

from math import erf, inf, sqrt
from typing import NamedTuple

from upsolve.canvas.excerpts import spread
from upsolve.committee.backend import kit_for
from upsolve.committee.model import Result
from upsolve.committee.votes import MAX_DISTRIBUTION_VOTERS, tie_curve, yes_distribution

MOST_EXACT_SEATS = MAX_DISTRIBUTION_VOTERS

_MOST_SPLITS = 41
_CURVE_VOTES = 2 * 10**7  # over all the splits tried; each takes O(K)
_TAILS = 4  # standard deviations


class Member(NamedTuple):
    rank: int
    chance: float
    chosen: bool


def members(result: Result, most: int) -> list[Member]:
    """Evenly spaced members, from the lowest chance to the highest."""
    chances, split = result.case.chances, result.split
    odds, left_out = kit_for(len(chances)).sorted_odds(chances), len(chances) - result.case.seats
    return [
        Member(rank, _chance(float(odds[rank])), not split <= rank < split + left_out)
        for rank in spread(len(chances), most)
    ]


def _chance(odds: float) -> float:
    return odds / (1 + odds) if odds < inf else 1.0


def curve(result: Result) -> dict[int, float]:
    """The logarithm of the chance of a tie at the best split, and at evenly spaced others."""
    seats = result.case.seats
    splits = spread(seats + 1, max(3, min(_MOST_SPLITS, _CURVE_VOTES // seats)))
    if seats == len(result.case.chances):
        logs = [result.log10] * len(splits)  # every split takes everyone
    else:
        logs = tie_curve(result.case, splits, log10=True)
    return dict(
        sorted({**dict(zip(splits, logs, strict=True)), result.split: result.log10}.items())
    )


def moments(result: Result) -> tuple[float, float]:
    """The mean and the standard deviation of the committee's count of yes votes."""
    chances, split = result.case.chances, result.split
    kit, left_out = kit_for(len(chances)), len(chances) - result.case.seats
    chosen = kit.without(kit.sorted_odds(chances), split, split + left_out)
    mean, variance = kit.bloc(chosen).moments()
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
    if seats <= MOST_EXACT_SEATS:
        chances = yes_distribution(result.case.chances.take(result.members))
        return {run: max(chances[run.start : run.stop]) for run in runs}
    nearest = {run: min(max(round(mean), run[0]), run[-1]) for run in runs}
    scale = sqrt(2) * deviation or 1e-9
    return {
        run: (erf((count + 0.5 - mean) / scale) - erf((count - 0.5 - mean) / scale)) / 2
        for run, count in nearest.items()
    }
