"""Says what is wrong with a claimed number of clicks."""

from collections.abc import Sequence
from itertools import islice

from upsolve.contest import WrongAnswer, only_word, whole_number
from upsolve.pipes import solver
from upsolve.pipes.board import Board, place
from upsolve.pipes.model import Result
from upsolve.wording import plural

_SHOWN_CLICKS = 4


def check(board: Board, lines: Sequence[str]) -> None:
    word = only_word(lines)
    claim = None if word == "F" else whole_number(word, "F or a number of clicks")
    result = solver.solve(board)
    if claim == result.answer:
        return
    if result.reason:
        raise WrongAnswer(f"the answer is F, not {claim}: {result.reason.message}")
    if claim is None:
        raise WrongAnswer(f"it is possible, with {_clicks(result)}")
    raise WrongAnswer(f"it takes {_clicks(result)}, not {claim}")


def _clicks(result: Result) -> str:
    count = result.answer or 0
    cells = [place(cell) for cell in islice(result.clicks(), _SHOWN_CLICKS)]
    listed = "; ".join(cells + ["..."] * (count > _SHOWN_CLICKS))
    return plural(count, "click") + (f" ({listed})" if count else "")
