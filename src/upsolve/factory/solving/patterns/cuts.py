"""Cuts that stop a host from balancing with fractions of members.

A host with x_c members of class c has sum(e_c * x_c) = 0, where e_c is the class's p - q. In whole
numbers this also holds modulo any m. So a giant with an odd imbalance, say, needs a member with an
odd imbalance, which the linear program cannot see. These are Gomory's mixed-integer cuts.
"""

from collections.abc import Sequence
from typing import NamedTuple

MAX_MODULUS = 128  # Weights grow with its square, and large ones trouble the linear program.
LEAST_SHORTFALL = 0.05  # A cut that is missed by a smaller share is not worth a row.


class Cut(NamedTuple):
    """Every balanced group has sum(weight * members) >= least, over the classes."""

    weights: tuple[int, ...]
    least: int


def deepest_cut(
    excesses: Sequence[int], most: Sequence[int], members: Sequence[float]
) -> Cut | None:
    """The cut that these fractional members miss by most, for groups with at most ``most``.

    In a class that is over half used, count the members that are left out instead. The balance
    then reads sum(a * y) = b, with whole y >= 0. Multiply it by k, and let f and g be the
    remainders of k * a and k * b modulo m. If g > 0, then either the terms with f <= g add up to g
    or more, or the other terms, taken as m - f, add up to m - g or more. In both cases

        sum(min(f * (m - g), (m - f) * g) * y) >= g * (m - g).
    """
    signs = [-1 if 2 * x > top else 1 for x, top in zip(members, most, strict=True)]
    full = [top if sign < 0 else 0 for sign, top in zip(signs, most, strict=True)]
    slopes = [sign * excess for sign, excess in zip(signs, excesses, strict=True)]
    amounts = [abs(x - top) for x, top in zip(members, full, strict=True)]
    goal = -sum(excess * top for excess, top in zip(excesses, full, strict=True))
    moduli = {abs(e) for e, y in zip(excesses, amounts, strict=True) if y and abs(e) <= MAX_MODULUS}
    best, deepest = None, LEAST_SHORTFALL
    for m in sorted(moduli):
        for k in range(1, m // 2 + 1):  # The multiplier m - k gives the same cut as k.
            if g := k * goal % m:
                weights = [min(k * a % m * (m - g), -k * a % m * g) for a in slopes]
                reached = sum(w * y for w, y in zip(weights, amounts, strict=True))
                if (shortfall := 1 - reached / (g * (m - g))) > deepest:
                    best, deepest = (weights, g * (m - g)), shortfall
    if best is None:
        return None
    weights, least = best
    return Cut(
        tuple(sign * weight for sign, weight in zip(signs, weights, strict=True)),
        least - sum(weight * top for weight, top in zip(weights, full, strict=True)),
    )
