"""Small departments, and a verifier in exact fractions that shares no code with the solvers."""

import math
from fractions import Fraction
from itertools import combinations_with_replacement

from hypothesis import strategies as st

from upsolve.committee import Department

EXTREMES = ["1e-300", "3e-150", "1e-17", "1e-6", "0.999999", "0." + "9" * 20, "0." + "9" * 200]


def exhaustive():
    """Cases that the brute force solves in a few seconds altogether."""
    return [
        Department(chances[1::2] + chances[::2], seats)
        for members in range(2, 7)
        for chances in combinations_with_replacement([0, 0.1, 0.5, 0.8, 1], members)
        for seats in range(2, members + 1, 2)
    ]


@st.composite
def cases(draw):
    """Random cases. Those past the brute force's limit test the other methods on each other."""
    chance = st.integers(0, 100).map(lambda percent: percent / 100)
    if draw(st.booleans()):
        chance |= st.sampled_from(EXTREMES) | st.floats(1e-9, 1)
    if draw(st.booleans()):  # few kinds of member make plateaus
        chance = st.sampled_from(draw(st.lists(chance, min_size=1, max_size=4)))
    members = draw(st.integers(2, 10) | st.integers(17, 30))
    chances = draw(st.lists(chance, min_size=members, max_size=members))
    return Department(chances, 2 * draw(st.integers(1, members // 2)))


def same_answer(one, other):
    """Whether two JSON answers to one case agree."""
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-320)


def exact_chances(case):
    return [Fraction(word) for word in case.chances.words()]


def exact_tie(chances):
    """The tie chance of some Fractions."""
    table, scale = [1], 1
    for chance in chances:
        yes, no = chance.numerator, chance.denominator - chance.numerator
        table = [a * no + b * yes for a, b in zip([*table, 0], [0, *table], strict=True)]
        scale *= chance.denominator
    return Fraction(table[len(chances) // 2], scale)


def ends(ranked, seats, split):
    return ranked[:split] + ranked[len(ranked) - seats + split :]


def log10(fraction):
    return math.log10(fraction.numerator) - math.log10(fraction.denominator)


def verify(case, record):
    """Assert that the JSON record's members are a committee with the chance that it claims."""
    chances, witness = exact_chances(case), record["witness"]
    members = witness["members"]
    assert len(members) == case.seats
    assert members == sorted(set(members))
    assert 1 <= members[0] <= members[-1] <= len(chances)
    chosen = sorted(chances[member - 1] for member in members)
    named = ends(sorted(chances), case.seats, witness["split"])
    assert all(map(math.isclose, chosen, named))
    tie = exact_tie(chosen)
    assert isinstance(record["answer"], float)
    assert same_answer(record["answer"], float(tie))
    if tie:
        assert abs(witness["log10"] - log10(tie)) < 4e-10
    else:
        assert witness["log10"] is None
