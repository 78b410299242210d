"""A result's chance behaves as a number, inside the range of floats and outside it."""

import json
import math
import operator
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from upsolve.committee import Department, solve
from upsolve.committee.widefloat import WideFloat

TINY = WideFloat(3, -5000)
PAIRS = [
    (0, 0),
    (0.75, 0),
    (-0.75, 0),
    (3, -5000),
    (5, -5000),
    (-3, -5000),
    (1.1, -1070),
    (3, 5000),
]
WIDE = [(WideFloat(x, power), Fraction(x) * Fraction(2) ** power) for x, power in PAIRS]
PLAIN = [0, 2, 0.75, 5e-324, 2**5000 * 3, Fraction(3, 2**5000), Fraction(3, 2**5000 + 1)]
OTHERS = [
    *WIDE,
    *((number, Fraction(number)) for number in PLAIN),
    *((kind(n), Fraction(n)) for kind in (np.int64, np.float32, np.float64) for n in (0, 2)),
]


@pytest.mark.parametrize("name", ["eq", "ne", "lt", "le", "gt", "ge"])
def test_comparisons_are_exact_on_either_side(name):
    test = getattr(operator, name)
    for (wide, exact), (other, other_exact) in product(WIDE, OTHERS):
        assert test(wide, other) == test(exact, other_exact)
        if not (isinstance(other, Fraction) and math.isinf(wide)):  # Fraction sees only infinity.
            assert test(other, wide) == test(other_exact, exact)


def test_equal_numbers_hash_alike_and_only_zero_is_false():
    for wide, exact in WIDE:
        assert (hash(wide), bool(wide), Fraction(abs(wide))) == (
            hash(exact),
            bool(exact),
            abs(exact),
        )


@pytest.mark.parametrize("apply", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_arithmetic_keeps_the_exponent_on_either_side(apply):
    others = [pair for pair in OTHERS if not isinstance(pair[0], Fraction)]
    for first, second in product(WIDE, [*others, (Decimal("1e-900"), Fraction(1, 10**900))]):
        for (a, exact_a), (b, exact_b) in ((first, second), (second, first)):
            if exact_b or apply is not operator.truediv:
                expected = apply(exact_a, exact_b)
                assert abs(Fraction(apply(a, b)) - expected) <= abs(expected) / 10**15


def test_powers():
    assert WideFloat(0.3) ** 2 == 0.3**2
    assert WideFloat(0) ** 2 == 0
    assert str(WideFloat(0.1) ** 500) == "1e-500"
    assert (TINY**0.5 / WideFloat(math.sqrt(3), -2500)) == pytest.approx(1)


def test_it_works_where_a_float_does():
    chance = solve(Department([0.9, 0.2], 2)).chance
    assert chance == pytest.approx(0.74) != chance * Fraction(1, 2)
    assert Decimal("0.73") < chance < math.inf
    assert round(chance, 2) == round(json.loads(json.dumps(chance)), 2) == 0.74
    assert chance * np.array([1, 2]) == pytest.approx([0.74, 1.48])
    assert -math.inf < TINY < Decimal("1e-1504")
    assert TINY not in (math.nan, "text", None)


@pytest.mark.parametrize(
    ("spec", "plain", "tiny"),
    [
        ("", "0.333333333333", "2.12394337831e-1505"),
        (".2f", "0.33", "0.00"),
        (".3e", "3.333e-01", "2.124e-1505"),
        (">10.2g", "      0.33", " 2.1e-1505"),
        ("%", "33.333333%", "0.000000%"),
    ],
)
def test_formats(spec, plain, tiny):
    assert (format(WideFloat(1 / 3), spec), format(TINY, spec)) == (plain, tiny)
