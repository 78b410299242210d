"""Shrinking inside a case, with a generator and a reference but no validator."""

from functools import partial
from random import Random

import pytest

from tests.problems.inputs.classics import CLASSICS, printed, rows
from tests.problems.inputs.fakes import Functions, call, shrink
from upsolve.problems.inputs import spaces


@pytest.mark.parametrize("name", CLASSICS)
def test_a_classic_bug_ends_tiny_and_every_input_on_the_way_is_valid(name):
    generate, is_valid, solve = CLASSICS[name]
    source = Functions(
        reference=partial(solve, bug=False), generator=lambda seed: generate(Random(seed))
    )
    test, _ = shrink(source, partial(solve, bug=True))
    assert len(test.input) <= 40
    assert [text for text in source.tried if call(is_valid, text) != b"True\n"] == []
    assert source.tried.index(test.input) < 120


def sums(length):
    def generate(seed):
        return printed(length, 10**9, Random(seed).choices(range(1, 9), k=length))

    return Functions(reference=lambda text: sum(rows(text)[2]), generator=generate)


def test_a_count_or_a_round_number_is_no_string_of_bits():
    source = sums(100001)
    failing, source = source.generated(1), Functions(reference=source.reference)
    test, _ = shrink(source, lambda text: max(rows(text)[2]), failing)
    assert rows(test.input.decode()) == [[2], [10**9], [1, 1]]


def test_a_case_that_is_too_large_to_take_apart_says_so(monkeypatch):
    monkeypatch.setattr(spaces, "_MOST_BYTES", 50)
    assert "too large" in shrink(sums(40), lambda text: 0)[1].note
