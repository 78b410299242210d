"""The fast method: pick one of the three possible line-ups by its counts. O(N) big-int steps.

A winner's move fixes the loser's, so the champion fixes every match. There are thus only three
first line-ups a < b < c for each N, and those for N + 1 are ab < ac < bc (see ``lineup.py``).
Their counts follow the same rule, starting from one P, one R and one S:

    (a, b, c) -> (a + b, a + c, b + c)

A case is possible exactly when its counts are one of the three, and that one is its answer.
"""

from functools import lru_cache

from upsolve.showdown.lineup import Lineup
from upsolve.showdown.model import Counts, ForcedTie, Result, Tournament


def solve(case: Tournament) -> Result:
    possible = possible_counts(case.rounds)
    if case.counts not in possible:
        return impossible(case)
    return Result(case, Lineup(case.rounds, possible.index(case.counts)), forced_rounds(case))


@lru_cache(maxsize=64)
def possible_counts(rounds: int) -> tuple[Counts, ...]:
    """The counts of the three tie-free line-ups, in the line-ups' alphabetical order."""
    a, b, c = (0, 1, 0), (1, 0, 0), (0, 0, 1)
    for _ in range(rounds):
        a, b, c = _add(a, b), _add(a, c), _add(b, c)
    return a, b, c


def _add(x: Counts, y: Counts) -> Counts:
    return x[0] + y[0], x[1] + y[1], x[2] + y[2]


def forced_rounds(case: Tournament) -> tuple[Counts, ...]:
    """The counts that must enter each round if nobody ties, for as long as that can hold."""
    rock, paper, scissors = case.counts
    rounds = [case.counts]
    for _ in range(case.rounds):
        # Rock wins exactly the matches that have no paper player in them, and so on.
        matches = (rock + paper + scissors) // 2
        rock, paper, scissors = matches - paper, matches - scissors, matches - rock
        if rock < 0 or paper < 0 or scissors < 0:
            break
        rounds.append((rock, paper, scissors))
    return tuple(rounds)


def impossible(case: Tournament) -> Result:
    """The result for a case that has no line-up."""
    rounds = forced_rounds(case)
    tie = ForcedTie(len(rounds) - 1, rounds[-1], possible_counts(case.rounds))
    return Result(case, None, rounds, tie)
