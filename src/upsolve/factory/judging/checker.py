"""Says what is wrong with a claimed number of lessons."""

from collections.abc import Callable, Sequence

from upsolve.core.contest import WrongAnswer, only_word, whole_number
from upsolve.core.errors import Unproven
from upsolve.core.wording import plural, some
from upsolve.factory.model import Factory, Result

_MOST_SHOWN = 12  # A message spells out the plan for up to this many workers,
_MOST_LESSONS = 6  # and names this many of its lessons.


def check(case: Factory, lines: Sequence[str], solve: Callable[[], Result]) -> None:
    """If the solver cannot prove the optimum, a claim within its bounds raises Unproven."""
    claim = whole_number(only_word(lines), "a whole number of lessons")
    if claim < 0:
        raise WrongAnswer(f"the number of lessons cannot be negative, but it is {claim}")
    try:
        best = solve()
    except Unproven as unproven:
        _require_between(claim, unproven.lower_bound, unproven.best)
        raise
    _require_between(claim, best.answer, best)


def _require_between(claim: int, lower_bound: int, best: Result) -> None:
    if claim > best.answer == 0:
        raise WrongAnswer(f"the factory is safe already, so it needs 0 lessons, not {claim}")
    if claim > best.answer:
        suffice = plural(best.answer, "lesson suffices", "lessons suffice")
        raise WrongAnswer(f"{suffice}, so {claim} is too many{_plan(best)}")
    if claim < lower_bound:
        proven = lower_bound == best.answer
        needed = f"{lower_bound}{_plan(best)}" if proven else f"at least {lower_bound}"
        raise WrongAnswer(f"{plural(claim, 'lesson')} cannot make it safe; it takes {needed}")


def _plan(result: Result) -> str:
    """The lessons of one right answer, in the order of the input."""
    if result.case.size > _MOST_SHOWN:
        return ""
    lessons = (f"machine {m + 1} to worker {w + 1}" for w, m in sorted(result.lessons()))
    return f": teach {some(lessons, result.answer, _MOST_LESSONS, noun='lesson')}"
