"""Rather Perplexing Showdown: line up a rock-paper-scissors knockout so that no match ties."""

from upsolve.core.numerals import as_integer
from upsolve.core.puzzle import DEFAULT_METHOD
from upsolve.showdown.model import ForcedTie, Playout, Result, Tie, Tournament, play
from upsolve.showdown.solving import PUZZLE, methods

__all__ = [
    "ForcedTie",
    "Playout",
    "Result",
    "Tie",
    "Tournament",
    "order",
    "play",
    "player_at",
    "read",
    "solve",
    "write",
]

read = PUZZLE.read
write = PUZZLE.write


def solve(case: Tournament, method: str = DEFAULT_METHOD) -> Result:
    """The alphabetically first line-up with no tie, or the reason that there is none.

    ``fast`` takes O(N) steps for N <= 4096, and spells the line-up out only when ``answer`` is
    read. ``forward`` and ``backward`` take O(N 2^N) for N <= 22, and ``brute`` needs N <= 3.

    >>> result = solve(Tournament(rounds=2, rock=1, paper=1, scissors=2))
    >>> result.answer, result.champion, result.rounds
    ('PSRS', 'R', ((1, 1, 2), (1, 0, 1), (1, 0, 0)))
    >>> solve(Tournament(2, 2, 0, 2)).reason.round
    1
    """
    return PUZZLE.solve(case, method)


def order(lineup: str) -> str:
    """The alphabetically first line-up that has the same matches as this one. O(N 2^N).

    It swaps the halves of blocks, so the same players meet, and a line-up with a tie keeps it.
    The length must be a power of two, and the moves R, P and S.

    >>> order("RSSP"), order("SSRP")
    ('PSRS', 'PRSS')
    """
    return methods.ordered(play(lineup).rounds[0])


def player_at(case: Tournament, position: int) -> str | None:
    """The move at one position of the answer, or None if it has none. O(N) steps, N <= 4096.

    >>> third = 2**1000 // 3
    >>> player_at(Tournament(1000, third, third + 1, third), 10**300)
    'P'
    """
    lineup = solve(case).lineup
    return None if lineup is None else lineup[as_integer(position, "a position")]
