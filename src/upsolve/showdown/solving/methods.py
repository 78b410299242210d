"""The brute force and the two published methods. Each spells its line-up out.

Their callbacks let ``explain`` watch them work.
"""

from collections.abc import Callable, Iterator

from upsolve.showdown.lineup import Counts
from upsolve.showdown.model import BEATS, MOVES, Result, Tie, Tournament, count_moves, play

OnLevel = Callable[[str], None] | None  # takes the tree's newest level
OnOrder = Callable[[list[str], list[str]], None] | None  # takes the halves, and the blocks made


def brute(case: Tournament, on_try: Callable[[str, Tie | None], None] | None = None) -> Result:
    """Try the line-ups in alphabetical order. O(3^(2^N))."""
    for lineup in _lineups(dict(zip(MOVES, case.counts, strict=True))):
        tie = play(lineup).tie
        if on_try:
            on_try(lineup, tie)
        if not tie:
            return Result(case, lineup)
    return Result(case, None)


def _lineups(left: dict[str, int]) -> Iterator[str]:
    if not any(left.values()):
        yield ""
    for move in sorted(left):
        if left[move]:
            for rest in _lineups({**left, move: left[move] - 1}):
                yield move + rest


def forward(
    case: Tournament,
    on_round: Callable[[int, Counts, Counts], None] | None = None,
    on_level: OnLevel = None,
    on_order: OnOrder = None,
) -> Result:
    """Each round's matches are forced, so follow the counts to the champion. O(N 2^N)."""
    counts = case.counts
    for round in range(case.rounds):
        r, p, s = counts
        matches = (r + s - p) // 2, (p + r - s) // 2, (s + p - r) // 2  # won by R, by P and by S
        if on_round:
            on_round(round, counts, matches)
        if min(matches) < 0:
            return Result(case, None)
        counts = matches
    lineup = _expand(MOVES[counts.index(1)], case.rounds, on_level)
    return Result(case, ordered(lineup, on_order))


def backward(case: Tournament, on_level: OnLevel = None, on_order: OnOrder = None) -> Result:
    """Expand each champion into the players it took, and compare counts. O(N 2^N)."""
    for champion in MOVES:
        lineup = _expand(champion, case.rounds, on_level)
        if count_moves(lineup) == case.counts:
            return Result(case, ordered(lineup, on_order))
    return Result(case, None)


def _expand(champion: str, rounds: int, on_level: OnLevel) -> str:
    matches = str.maketrans({winner: winner + loser for winner, loser in BEATS.items()})
    lineup = champion
    for _ in range(rounds):
        lineup = lineup.translate(matches)
        if on_level:
            on_level(lineup)
    return lineup


def ordered(lineup: str, on_order: OnOrder = None) -> str:
    """From the leaves up, put the alphabetically earlier half of each block first."""
    blocks = list(lineup)
    while len(halves := blocks) > 1:
        pairs = zip(halves[0::2], halves[1::2], strict=True)
        blocks = [min(left + right, right + left) for left, right in pairs]
        if on_order:
            on_order(halves, blocks)
    return blocks[0]
