"""The inputs from which a format is learnt: the failing one, and a bounded sample of the others."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from upsolve.problems.cutting.source import Source
from upsolve.problems.interface import Test

_MOST_BYTES = 2 << 20
_MOST_OFFICIAL = 200
_LEAST_GENERATED, _MOST_GENERATED = 8, 30
_GENERATING_SECONDS = 0.8


class Sample(NamedTuple):
    input: bytes
    answer: bytes | None
    official: bool
    name: str


def gather(failing: Test, source: Source) -> list[Sample]:
    """The other inputs, the shortest first, and then the failing one."""
    input, others, room = failing.input, {}, _MOST_BYTES
    for sample in _samples(source):
        room -= len(sample.input) + len(sample.answer or b"")
        if room < 0:
            break
        others[sample.input] = sample
    official = any(test.name == failing.name for test in source.official_tests())
    others.pop(input, None)
    shortest = sorted(others.values(), key=lambda sample: len(sample.input))
    return [*shortest, Sample(input, failing.answer, official, failing.name)]


def _samples(source: Source) -> Iterator[Sample]:
    deadline = time.monotonic() + _GENERATING_SECONDS
    for number in range(1, _MOST_GENERATED + 1):
        if number > _LEAST_GENERATED and time.monotonic() > deadline:
            break
        if (input := source.generated(number)) is None:
            break
        yield Sample(input, None, False, f"seed {number}")
    for test in source.official_tests()[:_MOST_OFFICIAL]:
        yield Sample(test.input, test.answer, True, test.name)
