"""Building cases from Python, and the questions about any committee."""

import math
import pickle
import subprocess
import sys
from decimal import Decimal, Inexact, localcontext
from fractions import Fraction

import numpy as np
import pytest

from tests.committee.oracle import ends, exact_chances, exact_tie
from upsolve import InputError, LimitError, committee
from upsolve.committee import (
    Department,
    log10_tie_chance,
    solve,
    tie_chance,
    tie_curve,
    yes_distribution,
)


@pytest.mark.parametrize(
    "chances",
    [
        (-0.0, 0.25, 0.999, 1),
        iter([False, 0.25, 0.999, True]),
        ["0", ".25", "999e-3", "1.000000000000000000000"],
        [Fraction(0), Fraction(1, 4), Decimal("0.999"), np.int64(1)],
        np.array([-0.0, 0.25, 0.999, 1]),
        np.array([1, 0.999, 0.25, 0])[::-1],
        np.array(["0", "0.25", "0.999", "1"]),
        list(np.array([0, 0.25, 0.999, 1])),
        np.array([[0, 0.25, 0.999, 1]]),
    ],
)
def test_every_way_to_give_the_chances_makes_the_same_case(chances):
    case, expected = Department(chances, np.int8(2)), Department([0.0, 0.25, 0.999, 1.0], 2)
    assert case == expected
    assert hash(case) == hash(expected)
    assert repr(case) == "Department(chances=[0.0, 0.25, 0.999, 1.0], seats=2)"


def test_a_case_cannot_be_changed_through_its_source_or_its_views():
    source = np.array([0.1, 0.9])
    case = Department(source, 2)
    source[0] = 0.5
    with pytest.raises(TypeError):
        case.chances.yes[0] = 0.5
    assert list(case.chances) == [0.1, 0.9]


def test_digits_beyond_a_float_survive_repr_slices_and_pickle():
    case = Department([1 - Fraction(1, 10**30), 1], 2)
    assert case != Department([1, 1], 2)
    assert eval(repr(case)) == pickle.loads(pickle.dumps(case)) == case
    assert Department(case.chances[::-1], 2) == Department([1, 1 - Fraction(1, 10**30)], 2)
    assert solve(case).log10 == pytest.approx(-30)


def test_the_repr_of_a_large_case_is_cut_short():
    assert repr(Department([0.5] * 999, 2)) == f"Department(chances=[{'0.5, ' * 200}...], seats=2)"


def test_the_callers_decimal_context_does_not_matter():
    with localcontext(prec=2, traps=[Inexact]):
        case = Department(["0.9999999999999999999876543", 1, 1e-200, 1e-200], 4)
        assert case.chances.no[0] == 1.23457e-20
        assert solve(case, "scan").answer == pytest.approx(1)


@pytest.mark.parametrize(
    ("chances", "seats", "message"),
    [
        ([0.5], 2, "N must be at least 2, not 1"),
        ([0.5] * 3, 4, "K must be from 2 to N = 3, not 4"),
        ([0.5] * 3, 0, "K must be from 2 to N = 3, not 0"),
        ([0.5] * 3, 2.0, "seats must be a whole number"),
        ([0.5, math.nan], 2, "expected a probability, found 'nan'"),
        ([0.5, None], 2, "expected a probability, found 'None'"),
        ([0.5, 0.5j], 2, "expected a probability, found '0.5j'"),
        ([0.5, 10**5000], 2, "must be from 0 to 1"),
        ([0.5, 1 + Fraction(1, 10**500)], 2, "must be from 0 to 1"),
        ([0.5, 1 - Fraction(1, 10**500)], 2, "too close to 1"),
        ([0.5, 5e-324], 2, "too close to 0"),
        (np.array([0.5, np.inf]), 2, "expected a probability, found 'inf'"),
        (np.array([0.5, -0.1]), 2, "must be from 0 to 1, not '-0.1'"),
        (np.array([0.5, 1e-310]), 2, "too close to 0"),
        (np.ma.array([0.5, 0.5], mask=[0, 1]), 2, "expected a probability"),
        (np.zeros((2, 2)), 2, r"a flat array, not one of shape \(2, 2\)"),
        (np.broadcast_to(0.5, 10**7 + 1), 2, "N is 10000001, past the limit of 10000000"),
        pytest.param([0.5] * 2, 10**5000, "seats is past the limit", id="huge K"),
        pytest.param(10**5000, 2, "must be a list of numbers, not int", id="huge list"),
        ([0.5, [10**5000]], 2, "expected a probability, found a list"),
        ([0.5, Fraction(1, 10**5000)], 2, "too close to 0"),
        (np.array([0.5, -(10**5000)]), 2, "must be from 0 to 1"),
        ("01", 2, "must be a list of numbers"),
        (0.5, 2, "must be a list of numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_case_is_refused(chances, seats, message):
    with pytest.raises(InputError, match=message):
        Department(chances, seats)


def test_a_comma_may_end_every_row():
    case = Department([["name", "chance", ""], ["Ada", "0.9", ""], ["Bo", "0.5", ""]], 2)
    assert (case, case.names) == (Department([0.9, 0.5], 2), ("Ada", "Bo"))


def test_pandas_is_read_by_its_values_and_not_by_its_labels():
    pd = pytest.importorskip("pandas")
    values = [0.9, 0.25, 0.5]
    series = pd.Series(values, index=[1, 0, 7])
    for table in (series, series.astype("Float64"), series.to_frame(), pd.DataFrame([values])):
        assert Department(table, 2) == Department(values, 2)
    with pytest.raises(InputError, match="expected a name for member 1"):
        Department(pd.DataFrame([[0.5, 0.5], [0.5, 0.5]]), 2)
    with pytest.raises(InputError, match="expected a probability"):
        Department(pd.Series([0.5, None], dtype="Float64"), 2)


def test_everything_public_pickles():
    result = solve(Department([1e-200] * 5, 4))
    for thing in (result, result.case, result.chance):
        assert pickle.loads(pickle.dumps(thing)) == thing
    copy = pickle.loads(
        pickle.dumps({name: getattr(committee, name) for name in committee.__all__})
    )
    assert copy["solve"](*copy["read"](copy["write"]([result.case]))) == result


def test_a_results_repr_shows_its_answer():
    assert repr(solve(Department([0.5, 0.25], 2))).endswith("split=0, chance=0.5)")
    assert repr(solve(Department([1e-200] * 4, 4))).endswith("chance=6e-400)")


def test_no_voters_tie_and_an_odd_number_cannot():
    assert (tie_chance([]), tie_chance([0.5] * 3)) == (1, 0)
    assert log10_tie_chance([0.5]) == -math.inf


def test_the_curve_is_each_splits_chance():
    case = Department([(37 * i % 101) / 100 for i in range(30)], 20)
    ranked = sorted(exact_chances(case))
    expected = [float(exact_tie(ends(ranked, 20, split))) for split in range(21)]
    assert tie_curve(case) == pytest.approx(expected, rel=1e-12, abs=0)
    assert tie_curve(case, np.array([7, 0]), log10=True) == pytest.approx(
        np.log10(expected)[[7, 0]]
    )


def test_the_curve_and_the_distribution_state_their_limits():
    case = Department([0.5] * 2002, 2002)
    with pytest.raises(LimitError, match="limit for a whole curve is 2000"):
        tie_curve(case)
    with pytest.raises(InputError, match="from 0 to K = 2002, not -1"):
        tie_curve(case, [-1])
    for absurd in ([10**5000], range(10**5000)):
        with pytest.raises(InputError, match="a split"):
            tie_curve(case, absurd)
    with pytest.raises(LimitError, match="limit for a distribution is 100000"):
        yes_distribution(np.zeros(100_001))


@pytest.mark.parametrize("unsure", [0, 40, 1500])
def test_the_distribution_of_equal_voters_is_binomial(unsure):
    terms = (math.comb(unsure, yes) * 3 ** (unsure - yes) / 4**unsure for yes in range(unsure + 1))
    found = yes_distribution([1, 0] + [0.25] * unsure + [1])
    assert found == pytest.approx([0, 0, *terms, 0], rel=1e-11, abs=1e-290)


def test_small_committees_do_not_import_numpy():
    script = (
        "import sys; from upsolve.committee import *; case = Department([0.4, 0.7] * 100, 150);"
        "solve(case).members, tie_curve(case), yes_distribution(case.chances);"
        "print({'numpy', 'decimal'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
