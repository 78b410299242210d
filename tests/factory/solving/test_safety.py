"""The theorem against the definition, and bad days against the rules."""

from itertools import combinations_with_replacement, product
from random import Random

import pytest

from tests.factory.oracle import every_factory, safe_by_definition, verify_bad_day
from upsolve.factory import Factory, bad_day, is_safe


def assert_verdict(case, safe):
    assert is_safe(case) == safe
    if safe:
        assert bad_day(case) is None
    else:
        verify_bad_day(case, bad_day(case))


@pytest.mark.parametrize(("size", "safe_factories"), [(1, 1), (2, 3), (3, 16)])
def test_the_theorem_holds_for_every_small_factory(size, safe_factories):
    verdicts = {case: safe_by_definition(case.rows) for case in every_factory(size)}
    assert sum(verdicts.values()) == safe_factories
    for case, safe in verdicts.items():
        assert_verdict(case, safe)


def test_the_theorem_holds_for_four_workers_in_either_order():
    for rows in combinations_with_replacement(list(map("".join, product("01", repeat=4))), 4):
        safe = safe_by_definition(rows)
        assert_verdict(Factory(rows), safe)
        assert_verdict(Factory(rows[::-1]), safe)


def test_a_day_that_goes_well_is_spoiled():
    rng = Random(1)
    for _ in range(500):
        size = rng.randint(3, 9)
        pairs = [(w, m) for w in range(size) for m in range(size) if rng.random() < 0.8 or w == m]
        case = Factory.from_pairs(size, set(pairs) - {tuple(rng.sample(range(size), 2))})
        if not is_safe(case):
            verify_bad_day(case, bad_day(case))


@pytest.mark.parametrize("size", [5_000, 30_000])
def test_a_long_chain_needs_no_recursion(size):
    diagonal = [(w, w) for w in range(size)]
    assert_verdict(Factory.from_pairs(size, diagonal), True)
    assert_verdict(
        Factory.from_pairs(size, diagonal + [(w, w + 1) for w in range(size - 1)]), False
    )


def test_one_gap_in_a_dense_factory_is_found():
    rows = ["1" * 300] * 300
    assert_verdict(Factory(rows), True)
    rows[200] = "1" * 77 + "0" + "1" * 222
    assert_verdict(Factory(rows), False)
