"""Says what is wrong with a claimed chance."""

import re
from collections.abc import Callable, Sequence

from upsolve.committee.model import Department, Result
from upsolve.core.contest import WrongAnswer, only_word
from upsolve.core.numerals import DECIMAL
from upsolve.core.wording import quote, series, some

# The tolerance is absolute or relative. No chance is above 1, so absolute is always the wider.
TOLERANCE = 1e-6

_NAMED_MEMBERS = 16
_SHOWN_CHARACTERS = 24


def check(case: Department, lines: Sequence[str], solve: Callable[[], Result]) -> None:
    claim = only_word(lines)
    if not re.fullmatch(DECIMAL, claim):
        raise WrongAnswer(f"expected a chance such as 0.25 or 2.5e-1, found {quote(claim)}")
    best = solve()
    # Our own rounding must not count against a claim that is off by exactly the tolerance.
    rounding = 1e-12 + 1e-15 * case.seats * best.answer
    if abs(float(claim) - best.answer) > TOLERANCE + rounding:
        raise WrongAnswer(_reason(claim, best))


def _reason(claim: str, best: Result) -> str:
    shown = claim if len(claim) <= _SHOWN_CHARACTERS else quote(claim, _SHOWN_CHARACTERS)
    if not best.chance:
        certain = "no" if 2 * best.case.chances.count(0) > len(best.case.chances) else "yes"
        return (
            f"the best chance of a tie is 0, not {shown}: "
            f"over half of any committee is certain to vote {certain}"
        )
    side = "high" if float(claim) > best.answer else "low"
    return f"{shown} is too {side}: the best chance of a tie is {best.chance}, with {_named(best)}"


def _named(best: Result) -> str:
    seats = best.case.seats
    if seats <= _NAMED_MEMBERS:
        chances = " ".join(best.case.chances.take(best.members).words())
        return f"members {series(member + 1 for member in best.members)} ({chances})"
    if seats == len(best.case.chances):
        return f"all {seats} members"
    return f"members {some((member + 1 for member in best.members), seats, noun='member')}"
