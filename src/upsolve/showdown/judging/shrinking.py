"""Tiny tournaments, and smaller variants of any tournament."""

from collections.abc import Iterator

from upsolve.showdown.model import Tournament, forced_rounds
from upsolve.showdown.solving.solver import possible_counts


def weight(case: Tournament) -> tuple[int, ...]:
    return case.rounds, max(case.counts) - min(case.counts)


def tiny() -> list[Tournament]:
    """Every case with N <= 3."""
    cases = (
        Tournament(rounds, rock, paper, 2**rounds - rock - paper)
        for rounds in (1, 2, 3)
        for rock in range(2**rounds + 1)
        for paper in range(2**rounds + 1 - rock)
    )
    return sorted(cases, key=weight)


def smaller(case: Tournament) -> Iterator[Tournament]:
    """The possible cases of fewer rounds, this one's later rounds, and its counts scaled down."""
    for rounds in range(1, case.rounds):
        for counts in possible_counts(rounds):
            yield Tournament(rounds, *counts)
    for played, counts in reversed(list(enumerate(forced_rounds(case)))):
        if 0 < played < case.rounds:
            yield Tournament(case.rounds - played, *counts)
    if case.rounds > 1:
        rock, paper = case.rock // 2, case.paper // 2
        yield Tournament(case.rounds - 1, rock, paper, 2 ** (case.rounds - 1) - rock - paper)
