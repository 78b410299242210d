"""The fast method: pick one of the three possible line-ups by its counts. O(N) big-int steps.

A winner's move fixes the loser's, so the champion fixes every match. There are thus only three
first line-ups a < b < c for each N, and those for N + 1 are ab < ac < bc (see ``lineup.py``).
Their counts follow the same rule, starting from one P, one R and one S:

    (a, b, c) -> (a + b, a + c, b + c)

A case is possible exactly when its counts are one of the three, and that one is its answer.
"""

from upsolve.showdown.lineup import Counts, lineups_by_counts
from upsolve.showdown.model import Result, Tournament


def solve(case: Tournament) -> Result:
    lineups = lineups_by_counts(case.rounds)
    return Result(case, lineups.get((case.rock, case.paper, case.scissors)))


def possible_counts(rounds: int) -> tuple[Counts, ...]:
    """The counts of the three tie-free line-ups, in the line-ups' alphabetical order."""
    return tuple(lineups_by_counts(rounds))
