"""The methods against exact fractions, closed formulas and each other."""

import math
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np
import pytest

from tests.committee.oracle import EXTREMES, ends, exact_chances, exact_tie, log10
from upsolve import LimitError
from upsolve.committee import Department, solve, tie_curve

METHODS = ["fast", "search", "scan", "brute"]

KINDS = {
    "two decimals": lambda rng: rng.randint(0, 100) / 100,
    "any float": lambda rng: rng.random(),
    "nearly equal": lambda rng: 0.5 + rng.randint(-9, 9) / 10**6,
    "three values": lambda rng: rng.choice([0.4, 0.52, 0.9]),
    "near the ends": lambda rng: rng.choice(["0.00000", "0.99999"]) + str(rng.randrange(10)),
    "all low": lambda rng: 10 ** -rng.uniform(1, 12),
    "all high": lambda rng: "0." + "9" * rng.randint(1, 25),
    "mostly certain": lambda rng: rng.choice([0, 0, 1, 1, 1, 0.3]),
    "extreme": lambda rng: rng.choice([*EXTREMES, 0, 1]),
}


@pytest.fixture(params=["lists", "arrays"])
def either_backend(request, monkeypatch):
    for module in ("solving.solver", "chances"):
        monkeypatch.setattr(
            f"upsolve.committee.{module}.MANY", 0 if request.param == "arrays" else math.inf
        )


def exact(result):
    return Fraction(result.chance)


def random_case(rng, kinds, most):
    members = rng.randint(most // 2, most)
    chances = [KINDS[rng.choice(kinds)](rng) for _ in range(members)]
    return Department(chances, 2 * rng.randint(members // 5, members // 2))


@pytest.mark.usefixtures("either_backend")
@pytest.mark.parametrize("kind", KINDS)
def test_the_answer_and_the_members_are_optimal_in_exact_fractions(kind):
    rng = Random(kind)
    for _ in range(8):
        case = random_case(rng, [kind], 22 if kind == "extreme" else 36)
        chances, result = exact_chances(case), solve(case)
        ranked = sorted(chances)
        best = max(exact_tie(ends(ranked, case.seats, m)) for m in range(case.seats + 1))
        assert abs(exact(result) - best) <= best / 10**12
        assert best - exact_tie([chances[member] for member in result.members]) <= best / 10**12


@pytest.mark.usefixtures("either_backend")
def test_mixtures_of_hundreds_agree_with_the_tables():
    rng = Random(1)
    for _ in range(60):
        case = random_case(rng, rng.sample(list(KINDS), rng.randint(1, 3)), 260)
        quick, slow = exact(solve(case)), exact(solve(case, "search"))
        assert abs(quick - slow) <= slow / 10**11, case


def test_some_best_committee_takes_only_the_ends():
    rng = Random(2)
    for _ in range(60):
        ranked = sorted(Fraction(rng.randint(0, 20), 20) for _ in range(7))
        seats = rng.choice([2, 4, 6])
        best = max(map(exact_tie, combinations(ranked, seats)))
        assert best == max(exact_tie(ends(ranked, seats, m)) for m in range(seats + 1))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("chances", "seats", "answer"),
    [
        ([0.1, 0.2, 0.5, 1], 4, 0.49),
        ([0.5, 0.9, 0.9, 0.9, 1], 4, 0.135),  # a plateau, then the peak
        ([0, 0.1, 0.1, 0.1, 0.5], 4, 0.135),
        ([0] * 8 + [1] * 8, 6, 1),  # 0 at every split but one
        ([0] * 13 + [0.5] * 3, 6, 0.125),
        ([0.5] * 3 + [1] * 13, 6, 0.125),
        ([0.5] * 2 + [1] * 14, 6, 0),
    ],
)
def test_plateaus_and_certain_voters(method, chances, seats, answer):
    assert solve(Department(chances, seats), method).answer == pytest.approx(answer, 1e-12, 0)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_goes_below_the_range_of_floats(method):
    result = solve(Department([1e-300] * 5 + [2e-300] * 3, 6), method)
    assert sum(member >= 5 for member in result.members) == 3
    assert str(result.chance) == "6.3e-899"
    assert result.answer == 0


@pytest.mark.parametrize(
    ("chances", "seats"),
    [
        ([1] * 6 + [i * 1e-12 for i in range(1, 20)], 14),  # The search's spectrum is too coarse.
        ([1.234567e-160] * 4, 4),  # A table of floats keeps only four digits of this answer.
    ],
)
def test_a_small_chance_keeps_its_digits(chances, seats):
    case = Department(chances, seats)
    best = exact_tie(sorted(exact_chances(case))[-seats:])
    assert abs(exact(solve(case)) - best) <= best / 10**12


@pytest.mark.usefixtures("either_backend")
def test_equal_members_are_ranked_in_the_order_of_the_input():
    result = solve(Department([0, 1] * 100, 20))
    assert result.members == (*range(0, 20, 2), *range(181, 200, 2))


def test_two_thousand_members_at_one_percent():
    result = solve(Department([0.001] * 50 + [0.01] * 2000, 2000))
    expected = math.comb(2000, 1000) * Fraction(99, 10000) ** 1000
    assert result.log10 == pytest.approx(log10(expected), abs=1e-11)
    assert round(result.log10, 3) == -1404.053
    assert result.members == tuple(range(50, 2050))


@pytest.mark.parametrize("chance", ["0.5", "0.499", "0.3", "0.000001", "0.999999", "1e-300"])
def test_a_million_seats_against_the_binomial_formula(chance):
    half = 500_000
    result = solve(Department(np.full(2 * half + 10, float(chance)), 2 * half))
    with localcontext(Context(40, Emin=-(10**10))):
        p = Decimal(chance)
        # Stirling's series for C(2h, h) / 4^h; the next term is below 1e-19.
        central = (1 - 1 / (8 * half) + 1 / (128 * half**2)) / math.sqrt(math.pi * half)
        expected = Decimal(central) * (4 * p * (1 - p)) ** half
        assert abs(Decimal(str(result.chance)) / expected - 1) < 1e-9


@pytest.mark.parametrize(("centre", "spread"), [(0.5, 0.5), (0.5, 1e-4), (0.502, 0.004)])
def test_a_large_search_ends_on_the_peak_of_the_curve(centre, spread):
    chances = np.random.default_rng(3).uniform(centre - spread, centre + spread, 150_000)
    case = Department(chances, 60_000)
    result = solve(case)
    near = [result.split + step for step in (-1000, -30, -1, 0, 1, 30, 1000)]
    curve = tie_curve(case, [split for split in near if 0 <= split <= case.seats])
    assert result.answer == pytest.approx(max(curve), rel=1e-10, abs=0)


@pytest.mark.parametrize(
    ("method", "members", "seats", "others"),
    [("brute", 17, 2, "fast, search or scan"), ("scan", 402, 402, "fast or search")],
)
def test_a_slow_method_names_those_that_fit(method, members, seats, others):
    with pytest.raises(LimitError, match=f"use the method {others}$"):
        solve(Department([0.5] * members, seats), method)
