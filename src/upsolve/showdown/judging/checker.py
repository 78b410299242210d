"""Says what is wrong with a claimed line-up."""

from collections.abc import Callable, Sequence

from upsolve.core.contest import WrongAnswer, only_word
from upsolve.core.wording import plural, quote
from upsolve.showdown.lineup import MAX_SPELLED_ROUNDS, Lineup
from upsolve.showdown.model import MOVES, NAMES, Result, Tournament, abridge, count_moves, play

_SHOWN_PLAYERS = 32


def check(case: Tournament, lines: Sequence[str], solve: Callable[[], Result]) -> None:
    claim = only_word(lines)
    lineup = solve().lineup
    if claim == "IMPOSSIBLE":
        if lineup is not None:
            raise WrongAnswer(f"it is possible: {_opening(case, lineup)} has no tie")
    elif not _spells(claim, case, lineup):
        _require_valid(claim, case)
        assert lineup is not None  # the claim itself has just been played with no tie
        raise WrongAnswer(_comes_later(claim, str(lineup)))


def _spells(claim: str, case: Tournament, lineup: str | Lineup | None) -> bool:
    fits = case.rounds <= MAX_SPELLED_ROUNDS and len(claim) == 2**case.rounds
    return fits and lineup is not None and claim == str(lineup)


def _require_valid(claim: str, case: Tournament) -> None:
    if rest := claim.lstrip(MOVES):
        after = f" after {plural(len(claim) - len(rest), 'player')}" * (rest != claim)
        raise WrongAnswer(
            f"expected IMPOSSIBLE or a line-up of R, P and S, found {quote(rest)}{after}"
        )
    if len(claim) != 2**case.rounds:
        raise WrongAnswer(
            f"the line-up has {plural(len(claim), 'player')}, not {abridge(2**case.rounds)}"
        )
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
    while high - low > 1:  # the first difference is in low..high
        middle = (low + high) // 2
        low, high = (middle, high) if claim[low:middle] == right[low:middle] else (low, middle)
    return f"valid, but a line-up with {right[low]}, not {claim[low]}, at {low + 1} comes earlier"


def _opening(case: Tournament, lineup: str | Lineup) -> str:
    players = 1 << case.rounds
    shown = "".join(lineup[i] for i in range(min(players, _SHOWN_PLAYERS)))
    return shown + "..." * (players > _SHOWN_PLAYERS)
