"""The three tie-free line-ups of N rounds, without spelling them out.

A block of level k is the first line-up of 2^k players for one champion. If a < b < c are the
blocks of one level, the next level's are ab < ac < bc: each match joins two different champions,
the earlier half first. So a block is known by its level and its rank, and level 0 is P < R < S.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from upsolve.core.errors import LimitError
from upsolve.core.numerals import as_integer

MAX_SPELLED_ROUNDS = 32
MAX_SLICE = 2**26

HALVES = ((0, 1), (0, 2), (1, 2))  # the ranks of the two halves of a block of each rank
PLAYERS = "PRS"  # the blocks of level 0
CHUNK_LEVEL = 17  # Three blocks of 128 KiB fit in the processor's cache.

Counts = tuple[int, int, int]  # rock, paper, scissors


@dataclass(frozen=True)
class Lineup:
    """The ``rank``-th of the three line-ups of ``2 ** rounds`` players. It takes O(1) memory.

    >>> lineup = Lineup(rounds=3, rank=0)
    >>> str(lineup), lineup[5], Lineup(rounds=4000, rank=0)[-4:]
    ('PRPSPRRS', 'R', 'PSRS')
    """

    rounds: int
    rank: int

    def __getitem__(self, key: int | slice) -> str:
        """The move at a position, in O(N) time, or a slice of at most 2^26 moves."""
        players = 1 << self.rounds
        if isinstance(key, slice):
            positions = range(players)[key]
            direction = 1 if positions.step > 0 else -1
            return self._moves(positions[::direction])[::direction]
        position = as_integer(key, "a position")
        if not -players <= position < players:
            raise IndexError(f"this line-up has 2^{self.rounds} players")
        return PLAYERS[part_rank(self.rank, self.rounds, position % players)]

    def __str__(self) -> str:
        return b"".join(self.chunks()).decode()

    def chunks(self) -> Iterator[bytes]:
        """The whole line-up as ASCII, in pieces of at most 128 KiB. N <= 32."""
        if self.rounds > MAX_SPELLED_ROUNDS:
            raise LimitError(
                f"a line-up exists, but N is {self.rounds} and the limit for spelling one out is "
                f"{MAX_SPELLED_ROUNDS}; the library gives the player at any position"
            )
        depth = max(self.rounds - CHUNK_LEVEL, 0)
        blocks = blocks_of(self.rounds - depth)
        return (blocks[part_rank(self.rank, depth, index)] for index in range(1 << depth))

    def _moves(self, positions: range) -> str:
        """The moves at increasing positions, with one slice of each block that holds any."""
        if positions[MAX_SLICE:]:
            raise LimitError(f"this slice of a line-up is past the limit of {MAX_SLICE} players")
        level, step, moves = min(self.rounds, CHUNK_LEVEL), positions.step, bytearray()
        while rest := positions[len(moves) :]:
            index, start = divmod(rest[0], 1 << level)
            block = blocks_of(level)[part_rank(self.rank, self.rounds - level, index)]
            moves += block[start : start + len(rest) * step : step]
        return moves.decode()


@lru_cache(maxsize=64)
def lineups_by_counts(rounds: int) -> Mapping[Counts, Lineup]:
    """The three line-ups of a level, in alphabetical order. Counts add up as blocks join."""
    a, b, c = (0, 1, 0), (1, 0, 0), (0, 0, 1)
    for _ in range(rounds):
        a, b, c = _add(a, b), _add(a, c), _add(b, c)
    return {counts: Lineup(rounds, rank) for rank, counts in enumerate((a, b, c))}


def _add(x: Counts, y: Counts) -> Counts:
    return x[0] + y[0], x[1] + y[1], x[2] + y[2]


@cache
def blocks_of(level: int) -> tuple[bytes, ...]:
    """The three blocks of a level, spelled out."""
    if level == 0:
        return tuple(move.encode() for move in PLAYERS)
    a, b, c = blocks_of(level - 1)
    return a + b, a + c, b + c


def part_rank(rank: int, depth: int, index: int) -> int:
    """The rank of part ``index``, when a block is cut into ``2 ** depth`` equal parts.

    The bits of the index pick a half at each level. By HALVES, 00 leads from any rank to 0, and
    11 leads to 2. While the bits then alternate, the rank is the last bit, plus 1 after a 11.
    """
    path = bin((0b100, 0b1001, 0b11)[rank] << depth | index)  # The first bits lead to ``rank``.
    return int(path[-1]) + (path.rfind("11") > path.rfind("00"))
