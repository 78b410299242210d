"""Parts of a tournament that are small enough to show."""

from typing import NamedTuple

from upsolve.showdown.lineup import HALVES, PLAYERS, part_rank
from upsolve.showdown.model import BEATS, MOVES, ForcedTie, Playout, Result, play
from upsolve.showdown.solving.solver import possible_counts

SHOWN_ROUNDS = 4
SHOWN_PLAYERS = 1 << SHOWN_ROUNDS


class Bracket(NamedTuple):
    """Neighbours who enter one round, with ``skipped`` others to their left."""

    entrants: str
    skipped: int = 0

    def fates(self) -> tuple[list[int], set[int]]:
        """Each entrant's wins, and who ties. A tie stops only the matches that depend on it.

        >>> Bracket("PRSS").fates()
        ([1, 0, 0, 0], {2, 3})
        """
        moves, wins, tied = self.entrants, [0] * len(self.entrants), set()
        left: list[int | None] = list(range(len(moves)))
        while len(left) > 1:
            matches, left = zip(left[::2], left[1::2], strict=True), []
            for one, other in matches:
                if one is None or other is None:
                    left.append(None)
                elif moves[one] == moves[other]:
                    left.append(None)
                    tied |= {one, other}
                else:
                    left.append(winner := one if BEATS[moves[one]] == moves[other] else other)
                    wins[winner] += 1
        return wins, tied


def opening(result: Result) -> Bracket:
    """The first players of a line-up."""
    assert result.lineup is not None
    return Bracket(result.lineup[:SHOWN_PLAYERS])


def finals(result: Result) -> Bracket:
    """The last rounds, found from the blocks' ranks without playing the earlier ones. O(N)."""
    rounds = result.case.rounds
    earlier = max(rounds - SHOWN_ROUNDS, 0)
    champions = PLAYERS  # the champions of the three blocks of the current level
    for _ in range(earlier):
        champions = "".join(play(champions[a] + champions[b]).rounds[-1] for a, b in HALVES)
    rank, depth = possible_counts(rounds).index(result.case.counts), rounds - earlier
    return Bracket("".join(champions[part_rank(rank, depth, part)] for part in range(1 << depth)))


def around(playout: Playout, round: int, position: int) -> Bracket:
    """The bracket that holds one position among those who enter a round."""
    skipped = position - position % SHOWN_PLAYERS
    return Bracket(playout.rounds[round][skipped : skipped + SHOWN_PLAYERS], skipped)


def best_try(tie: ForcedTie) -> Bracket:
    """The round that must tie, with the commonest move kept apart for as long as it can be."""
    others = [move for move, n in zip(MOVES, tie.counts, strict=True) for _ in range(n)]
    matches = "".join(tie.move + move for move in others if move != tie.move)
    return Bracket(matches.ljust(sum(tie.counts), tie.move))
