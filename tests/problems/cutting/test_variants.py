"""Shrinking inside a case, with a generator and a reference but no validator."""

from functools import partial
from random import Random

import pytest

from tests.problems.cutting.classics import CLASSICS
from tests.problems.cutting.fakes import Functions, call, shrink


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
