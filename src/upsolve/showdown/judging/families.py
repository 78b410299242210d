"""Test families. Only three (R, P, S) work for each N, so most cases are built around those."""

from random import Random

from upsolve.core.contest import Family
from upsolve.showdown.model import Tournament
from upsolve.showdown.solving.solver import possible_counts


def first_lineup(rng: Random, size: int) -> Tournament:
    """The earliest of the three line-ups: the champion that it needs changes with N."""
    return Tournament(size, *possible_counts(size)[0])


def second_lineup(rng: Random, size: int) -> Tournament:
    """The middle one of the three line-ups: catches ordering by a fixed rule."""
    return Tournament(size, *possible_counts(size)[1])


def third_lineup(rng: Random, size: int) -> Tournament:
    """The latest of the three line-ups: catches a champion that is never tried."""
    return Tournament(size, *possible_counts(size)[2])


def barely_impossible(rng: Random, size: int) -> Tournament:
    """A possible case with one player changed, or a quarter of them: catches narrow integers."""
    changed = rng.choice([1, max(1, 2**size // 4)])
    while True:
        counts = list(rng.choice(possible_counts(size)))
        loses, gains = rng.sample(range(3), 2)
        counts[loses] -= changed
        counts[gains] += changed
        if min(counts) >= 0 and tuple(counts) not in possible_counts(size):
            return Tournament(size, *counts)


def tie_in_any_round(rng: Random, size: int) -> Tournament:
    """No match ties until one round, in which a move has one player too many."""
    left = rng.randint(1, size)
    most = 2 ** (left - 1) + 1
    counts = [most, other := rng.randint(0, 2**left - most), 2**left - most - other]
    rng.shuffle(counts)
    rock, paper, scissors = counts
    for _ in range(size - left):
        rock, paper, scissors = rock + paper, paper + scissors, scissors + rock
    return Tournament(size, rock, paper, scissors)


def missing_move(rng: Random, size: int) -> Tournament:
    """Everyone plays one move, or half play each of two: counts of zero."""
    counts = rng.choice([[2**size, 0, 0], [2 ** (size - 1), 2 ** (size - 1), 0]])
    rng.shuffle(counts)
    return Tournament(size, *counts)


_POSSIBLE = first_lineup, second_lineup, third_lineup
FAMILIES = tuple(map(Family, (*_POSSIBLE, barely_impossible, tie_in_any_round, missing_move)))
