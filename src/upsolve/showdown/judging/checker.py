"""Says what is wrong with a claimed line-up."""

from collections.abc import Callable, Sequence

from upsolve.core.contest import WrongAnswer, in_capitals, only_word
from upsolve.core.wording import abridge, plural, quote
from upsolve.showdown.model import MOVES, NAMES, Result, Tournament, count_moves, play

_SHOWN_PLAYERS = 32


def check(case: Tournament, lines: Sequence[str], solve: Callable[[], Result]) -> None:
    claim = in_capitals(word := only_word(lines))
    lineup = solve().lineup
    if claim == "IMPOSSIBLE":
        if lineup is not None:
            more = "..." if 2**case.rounds > _SHOWN_PLAYERS else ""
            raise WrongAnswer(f"it is possible: {lineup[:_SHOWN_PLAYERS]}{more} has no tie")
    elif lineup is None or len(claim) != 2**case.rounds or claim != str(lineup):
        _require_valid(word, case)
        raise WrongAnswer(_comes_later(claim, str(lineup)))


def _require_valid(word: str, case: Tournament) -> None:
    """Raise WrongAnswer unless the claim is a line-up of these players with no tie."""
    claim = in_capitals(word)
    if rest := word.lstrip(MOVES + MOVES.lower()):
        after = f" after {plural(len(claim) - len(rest), 'player')}" if rest != word else ""
        raise WrongAnswer(
            f"expected IMPOSSIBLE or a line-up of R, P and S, found {quote(rest)}{after}"
        )
    if len(claim) != 2**case.rounds:
        players = plural(len(claim), "player")
        raise WrongAnswer(f"the line-up has {players}, not {abridge(2**case.rounds)}")
    for move, found, wanted in zip(MOVES, count_moves(claim), case.counts, strict=True):
        if found != wanted:
            players = plural(found, f"{NAMES[move]} player")
            raise WrongAnswer(f"the line-up has {players}, not {wanted}")
    if tie := play(claim).tie:
        first, second = tie.players
        raise WrongAnswer(f"players {first + 1} and {second + 1} tie in round {tie.round + 1}")


def _comes_later(claim: str, right: str) -> str:
    if len(right) <= _SHOWN_PLAYERS:
        return f"valid, but {right} comes earlier"
    low, high = 0, len(right)
    while high - low > 1:  # The first difference is in range(low, high).
        middle = (low + high) // 2
        low, high = (middle, high) if claim[low:middle] == right[low:middle] else (low, middle)
    return f"valid, but a line-up with {right[low]}, not {claim[low]}, at {low + 1} comes earlier"
