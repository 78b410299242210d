"""The three tie-free line-ups of N rounds, without spelling them out.

If a < b < c are the first line-ups for the three champions of one level, the next level's are
ab < ac < bc: each match joins two different champions, the earlier half first. So a block is
known by its level and its rank, and level 0 is P < R < S.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from upsolve.core.errors import LimitError
from upsolve.core.numerals import as_integer

MAX_SPELLED_ROUNDS = 32

HALVES = ((0, 1), (0, 2), (1, 2))  # a block's rank -> its halves' ranks
PLAYERS = "PRS"  # a rank at level 0 -> its move
_CHUNK_LEVEL = 17  # three blocks of 128 KiB stay in the processor's cache


@dataclass(frozen=True)
class Lineup:
    """The ``rank``-th of the three line-ups of ``2 ** rounds`` players. It takes O(1) memory.

    >>> lineup = Lineup(rounds=3, rank=0)
    >>> str(lineup), lineup[5], Lineup(rounds=4000, rank=0)[2**3999 + 5]
    ('PRPSPRRS', 'R', 'R')
    """

    rounds: int
    rank: int

    def __getitem__(self, position: int) -> str:
        """The move at a position, in O(N) steps."""
        position, players = as_integer(position, "a position"), 1 << self.rounds
        if not -players <= position < players:
            raise IndexError(f"this line-up has 2^{self.rounds} players")
        rank = self.rank
        for side in f"{position % players:0{self.rounds}b}":
            rank = HALVES[rank][side == "1"]
        return PLAYERS[rank]

    def __str__(self) -> str:
        return b"".join(self.chunks()).decode()

    def chunks(self) -> Iterator[bytes]:
        """The whole line-up as ASCII, in pieces of at most 128 KiB. N <= 32."""
        if self.rounds > MAX_SPELLED_ROUNDS:
            raise LimitError(
                f"a line-up exists, but N is {self.rounds} and the limit for spelling one out is "
                f"{MAX_SPELLED_ROUNDS}; the library gives the player at any position"
            )
        level = min(self.rounds, _CHUNK_LEVEL)
        a, b, c = (move.encode() for move in PLAYERS)
        for _ in range(level):
            a, b, c = a + b, a + c, b + c
        return map((a, b, c).__getitem__, _ranks(self.rank, self.rounds - level))


def _ranks(rank: int, depth: int) -> Iterator[int]:
    """The ranks of a block's parts, ``depth`` levels down, from left to right."""
    if depth == 0:
        yield rank
    else:
        for half in HALVES[rank]:
            yield from _ranks(half, depth - 1)
