"""Says what is wrong with a claimed number of clicks."""

from collections.abc import Callable, Sequence
from itertools import islice

from upsolve.core.contest import WrongAnswer, in_capitals, only_word, whole_number
from upsolve.core.wording import plural
from upsolve.pipes.board import Board, place
from upsolve.pipes.model import Result

_SHOWN_CLICKS = 4


def check(board: Board, lines: Sequence[str], solve: Callable[[], Result]) -> None:
    word = only_word(lines)
    claim = None if in_capitals(word) == "F" else whole_number(word, "F or a number of clicks")
    result = solve()
    if claim == result.answer:
        return
    if result.reason:
        raise WrongAnswer(f"the answer is F, not {claim}: no clicks join every pair")
    if claim is None:
        raise WrongAnswer(f"it is possible, with {_clicks(result)}")
    raise WrongAnswer(f"it takes {_clicks(result)}, not {claim}")


def _clicks(result: Result) -> str:
    count = result.answer or 0
    cells = [place(cell) for cell in islice(result.clicks(), _SHOWN_CLICKS)]
    listed = "; ".join([*cells, "..."] if count > _SHOWN_CLICKS else cells)
    return plural(count, "click") + (f" ({listed})" if count else "")
