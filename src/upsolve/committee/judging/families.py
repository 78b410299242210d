"""Test families, built in whole percentages.

The tolerance is absolute, so a wrong program passes any case whose answer is tiny. Most families
therefore keep some committee's mean near K/2.
"""

from math import isqrt
from random import Random

from upsolve.committee.model import Department
from upsolve.core.contest import Family


def uniform(rng: Random, size: int) -> Department:
    """Any chances and any K."""
    return _department(rng, _draw(rng, 0, 100, size), _seats(rng, size))


def lopsided(rng: Random, size: int) -> Department:
    """One end is far surer than the other, so the best split is far from K/2."""
    low = size // 2
    percents = _draw(rng, 1, 10, low) + _draw(rng, 55, 75, size - low)
    return _department(rng, percents, _seats(rng, max(2, size * 2 // 3), least=size // 4))


def lowest_only(rng: Random, size: int) -> Department:
    """The best committee is the K lowest: catches a loop that stops before M = K."""
    return _department(rng, _one_sided(rng, size), _seats(rng, size // 2), mirror=False)


def highest_only(rng: Random, size: int) -> Department:
    """The best committee is the K highest: catches a loop that starts after M = 0."""
    percents = [100 - percent for percent in _one_sided(rng, size)]
    return _department(rng, percents, _seats(rng, size // 2), mirror=False)


def one_from_an_end(rng: Random, size: int) -> Department:
    """The best committee takes a single member from one end, and the rest from the other."""
    seats = _seats(rng, min(size - 1, 40))
    low = 50 - 50 // (seats - 1)  # With one sure yes, these have a mean of about K/2.
    return _department(rng, [100, *_draw(rng, low, low + 4, size - 1)], seats)


def plateau(rng: Random, size: int) -> Department:
    """The curve is flat but for its two ends: catches a plain ternary search."""
    level = 50 + rng.randint(1, min(45, 1 + 80 // isqrt(size)))
    percents = [50, *[level] * (size - 2), rng.randint(level + 1, 100)]
    return _department(rng, percents, _most_seats(size - 1))


def needle(rng: Random, size: int) -> Department:
    """Certain voters make the curve 0 but for a few splits: catches a search that is led by it."""
    seats = _seats(rng, size // 2)
    unsure = rng.randint(1, min(seats // 2, 3))
    percents = [0] * (seats // 2 - unsure) + _draw(rng, 1, 40, unsure)
    if rng.random() < 0.5:
        percents = [0] * (size // 2)
    return _department(rng, percents + [100] * (size - len(percents)), seats)


def barely_possible(rng: Random, size: int) -> Department:
    """Exactly K/2 members can vote no, and a tie needs all of them to."""
    seats = _seats(rng, size, least=size // 2)
    return _department(rng, _doubters(rng, seats // 2, size), seats)


def barely_impossible(rng: Random, size: int) -> Department:
    """One member too few can vote no, so the answer is 0."""
    seats = _seats(rng, size, least=size // 2)
    return _department(rng, _doubters(rng, seats // 2 - 1, size), seats)


def everyone(rng: Random, size: int) -> Department:
    """K is as large as it can be: the largest table, and no choice if N is even."""
    percents = _draw(rng, 1, 99, size // 2)
    percents += [100 - percent for percent in percents] + _draw(rng, 0, 100, size % 2)
    return _department(rng, percents, _most_seats(size))


def few_left_out(rng: Random, size: int) -> Department:
    """Nearly all sit, so neighbouring splits differ little: the worst case for a scan."""
    return _department(rng, _draw(rng, 0, 100, size), _most_seats(size - 1 - size // 20))


def two_seats(rng: Random, size: int) -> Department:
    """K is 2, and the lowest and the highest chance each occur once."""
    ends = [rng.randint(0, 19), rng.randint(81, 100)]
    return _department(rng, ends + _draw(rng, 20, 80, size - 2), 2)


def half_sit(rng: Random, size: int) -> Department:
    """K is about N/2: the most committees for a brute force to try."""
    return _department(rng, _draw(rng, 5, 95, size), _most_seats(size * 5 // 8))


def all_equal(rng: Random, size: int) -> Department:
    """Every committee is alike: catches merged duplicates, and binomials that overflow."""
    return _department(rng, [rng.randint(47, 50)] * size, _seats(rng, size, least=size * 3 // 4))


def nearly_equal(rng: Random, size: int) -> Department:
    """Every split has a mean close to K/2, so means alone cannot find the best."""
    return _department(rng, _draw(rng, 49, 51, size), _seats(rng, size, least=size // 2))


def nearly_certain(rng: Random, size: int) -> Department:
    """All are close to 0 or 1, so the curve has a sharp peak."""
    low = size // 2
    percents = _draw(rng, 0, 3, low) + _draw(rng, 97, 99, size - low)
    return _department(rng, percents, _seats(rng, size, least=size // 2))


def tiny_answer(rng: Random, size: int) -> Department:
    """All lean one way, so a tie is rare: catches underflow, and the logarithm of 0."""
    return _department(rng, _draw(rng, 1, rng.choice([1, 3, 30]), size), _most_seats(size))


def just_above_tolerance(rng: Random, size: int) -> Department:
    """The answer is a few millionths: catches small chances that are taken for 0."""
    seats = _seats(rng, size, least=min(size, 6))
    percents = [rng.randint(91, 98), 99, 99, *[0] * seats][: seats // 2]
    return _department(rng, percents + [100] * (size - len(percents)), seats)


def inexact_floats(rng: Random, size: int) -> Department:
    """Chances such as 0.29 and 0.57, for which int(100 * p) is one too low."""
    percents = [29, *rng.choices([29, 57, 58], k=size - 1)]
    return _department(rng, percents, _seats(rng, size), mirror=False)


def _one_sided(rng: Random, size: int) -> list[int]:
    """Chances that all lean to yes. Half of them lean so little that a tie stays likely."""
    near = size - size // 2
    return _draw(rng, 51, 52 + 30 // isqrt(size), near) + _draw(rng, 85, 100, size - near)


def _doubters(rng: Random, count: int, size: int) -> list[int]:
    """``count`` members can vote no, and all but three of those must. The others must vote yes."""
    unsure = min(count, 3)
    return _draw(rng, 1, 70, unsure) + [0] * (count - unsure) + [100] * (size - count)


def _draw(rng: Random, least: int, most: int, count: int) -> list[int]:
    return rng.choices(range(least, most + 1), k=count)


def _seats(rng: Random, most: int, least: int = 2) -> int:
    return 2 * rng.randint(max(1, least // 2), max(1, most // 2))


def _most_seats(most: int) -> int:
    return max(2, most - most % 2)


def _department(rng: Random, percents: list[int], seats: int, mirror: bool = True) -> Department:
    """Shuffle the members, and half of the time swap yes and no, which keeps the answer."""
    if mirror and rng.random() < 0.5:
        percents = [100 - percent for percent in percents]
    rng.shuffle(percents)
    return Department((percent / 100 for percent in percents), seats)


FAMILIES = tuple(
    Family(make)
    for make in (
        uniform,
        lopsided,
        lowest_only,
        highest_only,
        one_from_an_end,
        plateau,
        needle,
        barely_possible,
        barely_impossible,
        everyone,
        few_left_out,
        two_seats,
        half_sit,
        all_equal,
        nearly_equal,
        nearly_certain,
        tiny_answer,
        just_above_tolerance,
        inexact_floats,
    )
)
