"""One committee's chance of a tie, to the same relative precision however small it is.

The likeliest tie has the lower half say no and the upper half yes. To dissent is to vote the other
way, and a vote ties exactly when both halves have as many dissenters. A tilt multiplies the lower
half's odds of dissent by t and divides the upper half's by t, which scales all ties alike. So

    P(tie) = P(tie after the tilt) * weight after the tilt / weight before it,

where the weight is the product of 1 + odds of dissent. With t chosen to give both halves the same
mean dissent, a tie is about the likeliest outcome, far above the rounding error of ``fourier``.
Certain voters have odds of dissent of 0, and so drop out by themselves.
"""

from math import exp, inf, log, sqrt

from upsolve.committee.solving.backend import Backend, Bloc, Odds
from upsolve.committee.solving.fourier import Roots
from upsolve.committee.widefloat import WideFloat

_CUSHION = 0.1  # This is added to a mean so that its logarithm is finite.


def tie_chance(backend: Backend, committee: Odds) -> WideFloat:
    """The chance that a committee ties, by the formula above. O(K)."""
    half = len(committee) // 2
    below, above = float(committee[half - 1]), float(committee[half])
    if below == inf or above == 0:
        return WideFloat(0)
    lower, upper = backend.bloc(committee[:half]), backend.bloc(committee[half:]).opposite()
    before = lower.weight().times(upper.weight())

    # This first tilt leaves no member with odds of dissent above 1.
    start = 1 / below if below > 1 else 1 / above if above < 1 else 1
    lower, upper, roots = _balanced(lower, upper, start, half)
    spectra = zip(lower.spectrum(roots.steps), upper.spectrum(roots.steps), strict=True)
    tie = roots.chance_of_zero([low * high.conjugate() for low, high in spectra])
    return WideFloat(tie).times(lower.weight()).times(upper.weight()).over(before)


def _balanced(lower: Bloc, upper: Bloc, start: float, half: int) -> tuple[Bloc, Bloc, Roots]:
    """Tilt until the means are close: Newton's method on log t, kept inside a bracket."""
    # A further factor of 8 * half brings either mean below 1/8, so the bracket holds a good tilt.
    least, shift, most = -log(8 * half), 0.0, log(8 * half)
    while True:
        tilt = start * exp(shift)
        low, high = lower.tilted(tilt), upper.tilted(1 / tilt)
        (low_mean, low_variance), (high_mean, high_variance) = low.moments(), high.moments()
        excess, variance = low_mean - high_mean, low_variance + high_variance
        if abs(excess) <= 0.25 + sqrt(variance):
            return low, high, Roots(variance, abs(excess))
        least, most = (least, shift) if excess > 0 else (shift, most)
        low_mean, high_mean = low_mean + _CUSHION, high_mean + _CUSHION
        shift -= log(low_mean / high_mean) / (low_variance / low_mean + high_variance / high_mean)
        if not least < shift < most:
            shift = (least + most) / 2
