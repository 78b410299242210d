"""The checker's reasons, the validator's rules, and what the families and the shrinker promise."""

import io
from decimal import Decimal
from random import Random
from runpy import run_path

import pytest

from benchmarks.shipped import written_solutions
from tests.support import check_answer
from upsolve.committee import Department, solve, tie_curve
from upsolve.committee.judging import CONTEST
from upsolve.core.contest import WrongAnswer
from upsolve.core.strict import StrictFile, Violation

CASE = Department([0.9, 0.5, 0.2, 0.6], 2)


def reason(case, claim):
    try:
        check_answer(CONTEST, case, [claim])
    except WrongAnswer as wrong:
        return str(wrong)
    return None


def made(family, size):
    return [CONTEST.family(family).make(Random(seed), size) for seed in range(12)]


@pytest.mark.parametrize(
    "claim", ["0.74", ".74", "+7.4E-1", "74e-2", "0.74" + "0" * 10**5], ids=len
)
def test_any_decimal_spelling_is_accepted(claim):
    assert reason(CASE, claim) is None


@pytest.mark.parametrize("claim", ["nan", "inf", "0.7_4", "0,74", "74%", "0x1p-1", "37/50", "."])
def test_only_decimal_notation_is_a_number(claim):
    assert reason(CASE, claim) == f"expected a chance such as 0.25 or 2.5e-1, found '{claim}'"


def test_the_boundary_of_the_tolerance_is_inside_it():
    for low in range(101):
        for high in (low, 57, 100):
            case = Department([low / 100, high / 100], 2)
            right = Decimal(low * (100 - high) + high * (100 - low)) / 10**4
            for sign in (1, -1):
                assert reason(case, str(right + sign * Decimal("1e-6"))) is None
                assert reason(case, str(right + sign * Decimal("1.00001e-6")))


def test_huge_exponents_are_just_numbers():
    assert "is too high" in reason(CASE, "1e" + "9" * 5000)
    assert "is too low" in reason(CASE, "1e-" + "9" * 5000)
    assert reason(Department([0.01] * 200, 200), "1e-" + "9" * 5000) is None


@pytest.mark.parametrize(
    ("case", "claim", "ending"),
    [
        (
            CASE,
            "0.5",
            "0.5 is too low: the best chance of a tie is 0.74, with members 1 and 3 (0.90 0.20)",
        ),
        (
            Department([0, 1] * 20, 20),
            "2",
            " and 12 more members",
        ),
        (
            Department([0.6, 0.9] * 20, 20),
            "1",
            "members 1, 3, 5, 7, 9, 11, 13, 15 and 12 more members",
        ),
        (Department([0, 1] * 20, 40), "0", "is 1.0, with all 40 members"),
        (
            Department([0.5, 1, 1, 1], 4),
            "0.5",
            "is 0, not 0.5: over half of any committee is certain to vote yes",
        ),
        (Department([0, 0, 0, 0, 1], 4), "1", "certain to vote no"),
    ],
)
def test_the_reason_gives_the_right_chance_and_committee(case, claim, ending):
    assert reason(case, claim).endswith(ending)


@pytest.mark.parametrize(
    ("case", "rule"),
    [
        ("17 2\n", "N must be from 2 to 16, not 17"),
        ("3 4\n", "K must be from 2 to 3, not 4"),
        ("3 3\n", "K must be even, not 3"),
        ("2 2\n0.50\n", "expected 2 values"),
        *((f"2 2\n0.50 {word}\n", "two decimals") for word in ("0.5", ".50", "1.01", "0.500", "1")),
    ],
)
def test_the_validator_names_the_rule(case, rule):
    file = StrictFile(io.BytesIO(f"1\n{case}".encode()))
    with pytest.raises(Violation, match=rule):
        file.validate(CONTEST.set("small"), CONTEST.validate_case)


@pytest.mark.parametrize("size", [16, 200])
def test_the_families_reach_the_splits_and_answers_that_they_aim_at(size):
    for case in made("lowest-only", size):
        assert tie_curve(case, [case.seats])[0] == pytest.approx(solve(case).answer)
    for case in made("highest-only", size):
        assert tie_curve(case, [0])[0] == pytest.approx(solve(case).answer)
    for case in made("one-from-an-end", size):
        assert max(tie_curve(case, [1, case.seats - 1])) == pytest.approx(solve(case).answer)
    for case in made("plateau", size):
        assert len(set(tie_curve(case, range(1, case.seats)))) == 1
    assert all(1e-6 < solve(case).answer < 1e-5 for case in made("just-above-tolerance", size))
    assert {solve(case).answer for case in made("barely-impossible", size)} == {0}
    assert min(solve(case).answer for case in made("barely-possible", size)) > 0.01


@pytest.mark.parametrize(
    "mistake", ["even_split", "nearest_to_half", "misses_last_split", "ternary_search"]
)
def test_greedy_descent_alone_ends_at_a_case_to_work_by_hand(mistake):
    wrong = run_path(f"{written_solutions('committee')}/wrong_answer/{mistake}.py")["best_chance"]

    def fails(case):
        return reason(case, repr(wrong(list(case.chances), case.seats)))

    starts = (family.make(Random(0), 200) for family in CONTEST.families)
    for case in filter(fails, starts):
        while lighter := next(filter(fails, CONTEST.smaller(case)), None):
            case = lighter
        assert len(case.chances) <= 8, case
