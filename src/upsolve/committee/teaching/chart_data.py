"""The numbers behind a committee's charts, thinned out so that any size is quick."""

from itertools import pairwise, starmap
from math import erf, sqrt
from typing import Any, NamedTuple

from upsolve.canvas.excerpts import spread
from upsolve.committee.chances import MANY, Chances
from upsolve.committee.model import Result
from upsolve.committee.solving import solver
from upsolve.committee.solving.votes import MAX_DISTRIBUTION_VOTERS, tie_curve, yes_distribution

NAMED_MEMBERS = 8  # The members of a committee up to this size are all named and shown.

_MOST_SPLITS = 41
_CURVE_VOTES = 2 * 10**7  # A split takes O(K), so this caps the splits tried times K.
_TAILS = 4  # The chart of votes reaches this many standard deviations from the mean.


class Member(NamedTuple):
    rank: int
    number: int  # the member's place in the input, from 1
    chance: float
    chosen: bool


def members(result: Result, most: int) -> list[Member]:
    """Evenly spaced members and all of a small committee, from the lowest chance to the highest."""
    chances, seats, split = result.case.chances, result.case.seats, result.split
    left_out = range(split, split + len(chances) - seats)
    ranks = set(spread(len(chances), most))
    if seats <= NAMED_MEMBERS:
        ranks.update(range(split), range(left_out.stop, len(chances)))
    order = _by_odds(chances)
    return [
        Member(rank, int(order[rank]) + 1, chances[int(order[rank])], rank not in left_out)
        for rank in sorted(ranks)
    ]


def _by_odds(chances: Chances) -> Any:
    """The members' positions in order. Equal ones stay as they are, as in ``Result.members``."""
    if len(chances) < MANY:
        return sorted(range(len(chances)), key=chances.odds().__getitem__)
    from upsolve.committee import bulk  # It imports NumPy.

    return bulk.odds_of(chances.yes, chances.no).argsort(kind="stable")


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

    The tie is a run of its own, and its chance is the answer. Past the limit for a distribution,
    the other chances are the normal approximation's.
    """
    seats, (mean, deviation) = result.case.seats, moments(result)
    half, reach = seats // 2, round(_TAILS * deviation) + 2
    low = max(min(round(mean) - reach, half - 1), 0)
    high = min(max(round(mean) + reach, half + 1), seats)
    step = (high - low) // most + 1
    starts = {low, *range(half, low, -step), *range(half + 1, high + 1, step), high + 1}
    runs = list(starmap(range, pairwise(sorted(starts))))
    tie = {range(half, half + 1): result.answer}
    if seats <= MAX_DISTRIBUTION_VOTERS:
        chances = yes_distribution(result.case.chances.take(result.members))
        return {run: max(chances[run.start : run.stop]) for run in runs} | tie
    nearest = {run: min(max(round(mean), run[0]), run[-1]) for run in runs}
    scale = sqrt(2) * deviation or 1e-9
    return {
        run: (erf((count + 0.5 - mean) / scale) - erf((count - 0.5 - mean) / scale)) / 2
        for run, count in nearest.items()
    } | tie
