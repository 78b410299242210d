"""The brute force and the two published methods. Each spells its line-up out."""

from collections.abc import Iterator

from upsolve.showdown.model import BEATS, MOVES, Result, Tournament, count_moves, play
from upsolve.showdown.solving.solver import forced_rounds, impossible


def brute(case: Tournament) -> Result:
    """Try the line-ups in alphabetical order. O(3^(2^N))."""
    for lineup in _lineups(dict(zip(MOVES, case.counts, strict=True))):
        if not play(lineup).tie:
            return _found(case, lineup)
    return impossible(case)


def _lineups(left: dict[str, int]) -> Iterator[str]:
    if not any(left.values()):
        yield ""
    for move in sorted(left):
        if left[move]:
            for rest in _lineups({**left, move: left[move] - 1}):
                yield move + rest


def forward(case: Tournament) -> Result:
    """Each round's matches are forced, so follow the counts to the champion. O(N 2^N)."""
    rounds = forced_rounds(case)
    if len(rounds) <= case.rounds:
        return impossible(case)
    champion = MOVES[rounds[-1].index(1)]
    return _found(case, _ordered(_expand(champion, case.rounds)))


def backward(case: Tournament) -> Result:
    """Expand each champion into the players it took, and compare counts. O(N 2^N)."""
    for champion in MOVES:
        lineup = _expand(champion, case.rounds)
        if count_moves(lineup) == case.counts:
            return _found(case, _ordered(lineup))
    return impossible(case)


def _expand(champion: str, rounds: int) -> str:
    matches = str.maketrans({winner: winner + loser for winner, loser in BEATS.items()})
    lineup = champion
    for _ in range(rounds):
        lineup = lineup.translate(matches)
    return lineup


def _ordered(lineup: str) -> str:
    """From the leaves up, put the alphabetically earlier half of each block first."""
    blocks = list(lineup)
    while len(blocks) > 1:
        halves = zip(blocks[0::2], blocks[1::2], strict=True)
        blocks = [min(left + right, right + left) for left, right in halves]
    return blocks[0]


def _found(case: Tournament, lineup: str) -> Result:
    return Result(case, lineup, tuple(map(count_moves, play(lineup).rounds)))
