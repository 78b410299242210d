"""The rules of Rather Perplexing Showdown.

move      "R", "P" or "S"; a player always plays the same one
line-up   the 2^N players in a row; neighbours meet, and the winners keep their order
counts    how many rock, paper and scissors players enter a round, in that order
champion  the move of the last player left
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from upsolve.core.errors import InputError, LimitError
from upsolve.core.numerals import as_integer
from upsolve.core.puzzle import Drawable
from upsolve.core.wording import abridge, brief_repr, quote, series
from upsolve.showdown.lineup import Counts, Lineup, lineups_by_counts

MAX_ROUNDS = 4096

MOVES = "RPS"
NAMES = {"R": "rock", "P": "paper", "S": "scissors"}
BEATS = {"R": "S", "P": "R", "S": "P"}


@dataclass(frozen=True, init=False)
class Tournament:
    """A knockout of 1 to 4096 rounds, with ``rock + paper + scissors == 2 ** rounds`` players.

    >>> Tournament(rounds=2, rock=1, paper=1, scissors=1)
    Traceback (most recent call last):
    upsolve.core.errors.InputError: R+P+S must be 2^2 = 4, but it is 3
    """

    rounds: int
    rock: int
    paper: int
    scissors: int

    def __init__(self, rounds: int, rock: int, paper: int, scissors: int) -> None:
        if not int is type(rounds) is type(rock) is type(paper) is type(scissors):
            rounds, rock = as_integer(rounds, "rounds"), as_integer(rock, "rock")
            paper, scissors = as_integer(paper, "paper"), as_integer(scissors, "scissors")
        if rounds < 1:
            raise InputError(f"N must be at least 1, not {abridge(rounds)}")
        if rounds > MAX_ROUNDS:
            raise LimitError(f"N is {abridge(rounds)}, past the limit of {MAX_ROUNDS}")
        if rock < 0 or paper < 0 or scissors < 0:
            least = min(rock, paper, scissors)
            raise InputError(f"R, P and S cannot be negative, but one is {abridge(least)}")
        if (players := rock + paper + scissors) != 1 << rounds:
            raise InputError(
                f"R+P+S must be 2^{rounds} = {abridge(1 << rounds)}, but it is {abridge(players)}"
            )
        self.__dict__.update(rounds=rounds, rock=rock, paper=paper, scissors=scissors)

    @property
    def counts(self) -> Counts:
        return self.rock, self.paper, self.scissors


class ForcedTie(NamedTuple):
    """Over half of those who enter ``round`` play one move, so two of them must meet."""

    round: int
    counts: Counts
    possible: tuple[Counts, ...]  # the three (R, P, S) that do work for this N

    @property
    def kind(self) -> str:
        return "forced-tie"

    @property
    def move(self) -> str:
        return MOVES[self.counts.index(max(self.counts))]

    @property
    def message(self) -> str:
        options = series(("(" + ", ".join(map(abridge, c)) + ")" for c in self.possible), "or")
        return (
            f"{abridge(max(self.counts))} of the {abridge(sum(self.counts))} players in round "
            f"{self.round + 1} play {NAMES[self.move]}, so two of them must meet and tie; "
            f"(R, P, S) would have to be {options}"
        )

    def facts(self) -> dict[str, Any]:
        round, counts, possible = self
        return {"round": round + 1, "move": self.move, "counts": counts, "possible": possible}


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


@dataclass(frozen=True, init=False)
class Result(Drawable):
    """The first line-up with no tie, or the reason that there is none.

    ``lineup`` can be indexed and sliced at any N, and ``answer`` spells it out for N <= 32.
    """

    case: Tournament
    lineup: str | Lineup | None

    __repr__ = brief_repr

    def __init__(self, case: Tournament, lineup: str | Lineup | None) -> None:
        self.__dict__.update(case=case, lineup=lineup)

    @cached_property
    def rounds(self) -> tuple[Counts, ...]:
        """The counts that enter each round, up to the champion or a forced tie."""
        return forced_rounds(self.case)

    @cached_property
    def reason(self) -> ForcedTie | None:
        if self.lineup is not None:
            return None
        possible = tuple(lineups_by_counts(self.case.rounds))
        return ForcedTie(len(self.rounds) - 1, self.rounds[-1], possible)

    @property
    def answer(self) -> str | None:
        return None if self.lineup is None else str(self.lineup)

    @property
    def champion(self) -> str | None:
        return None if self.reason else MOVES[self.rounds[-1].index(1)]


class Tie(NamedTuple):
    """A match between equal moves. ``players`` are positions in the first line-up."""

    round: int
    players: tuple[int, int]


class Playout(NamedTuple):
    """The line-up that enters each round, up to the champion or the first tie."""

    rounds: tuple[str, ...]
    tie: Tie | None

    @property
    def champion(self) -> str | None:
        return None if self.tie else self.rounds[-1]


def play(lineup: str) -> Playout:
    """Play out any line-up whose length is a power of two. O(2^N) time and memory.

    >>> play("PSRS")
    Playout(rounds=('PSRS', 'SR', 'R'), tie=None)
    >>> play("PRRP").tie
    Tie(round=1, players=(0, 3))
    """
    if not isinstance(lineup, str):
        raise InputError(f"a line-up must be a string, not {type(lineup).__name__}")
    if len(lineup).bit_count() != 1:
        raise InputError(f"a line-up's length must be a power of two, not {len(lineup)}")
    if rest := lineup.lstrip(MOVES):
        raise InputError(f"a line-up holds only R, P and S, not {quote(rest[0])}")
    rounds = [lineup]
    while len(rounds[-1]) > 1:
        winners = _winners(rounds[-1])
        if (match := winners.find("=")) >= 0:
            players = (_origin(rounds, 2 * match), _origin(rounds, 2 * match + 1))
            return Playout(tuple(rounds), Tie(len(rounds) - 1, players))
        rounds.append(winners)
    return Playout(tuple(rounds), None)


# The bitwise OR of two players' codes tells their match apart from every other kind.
_CODES = bytes.maketrans(b"RPS", bytes([1, 2, 4]))
_OUTCOMES = bytes.maketrans(bytes([1 | 2, 2 | 4, 4 | 1, 1, 2, 4]), b"PSR===")


def _winners(lineup: str) -> str:
    """The winner of every match at once, with "=" for a tie."""
    codes = lineup.encode().translate(_CODES)
    matches = int.from_bytes(codes[0::2]) | int.from_bytes(codes[1::2])
    return matches.to_bytes(len(codes) // 2).translate(_OUTCOMES).decode()


def _origin(rounds: list[str], position: int) -> int:
    """Where the player at a position of the last round stood in the first."""
    move = rounds[-1][position]
    for lineup in reversed(rounds[:-1]):
        position = lineup.index(move, 2 * position)
    return position


def count_moves(lineup: str) -> Counts:
    return lineup.count("R"), lineup.count("P"), lineup.count("S")
