"""Says what is wrong with an answer. A maze is checked by tracing it, so any right one passes."""

from collections.abc import Callable, Sequence

from upsolve.core.contest import WrongAnswer, in_capitals
from upsolve.core.errors import InputError
from upsolve.core.wording import plural, quote
from upsolve.gardener.model import HEDGES, Garden, Maze, Result
from upsolve.gardener.tracing import require_rows, trace_valid

_MOST_SHOWN_CELLS = 36  # A larger maze is too long to quote in a message.


def check(case: Garden, lines: Sequence[str], solve: Callable[[], Result]) -> None:
    beside, *claim = lines
    if beside:
        raise WrongAnswer(f"'Case #x:' must be alone on its line, but {quote(beside)} follows it")
    if not claim:
        raise WrongAnswer("expected IMPOSSIBLE or a maze below 'Case #x:', found nothing")
    if in_capitals(claim[0]) == "IMPOSSIBLE":
        if len(claim) > 1:
            raise WrongAnswer(f"IMPOSSIBLE is a whole answer, but {quote(claim[1])} follows it")
        _require_impossible(case, solve())
    elif claim[0][:1] not in HEDGES:
        raise WrongAnswer(f"expected IMPOSSIBLE or a row of / and \\, found {quote(claim[0])}")
    elif fault := _shape_fault(case, claim) or _path_fault(case, claim):
        raise WrongAnswer(f"{fault}; the answer is IMPOSSIBLE" if solve().reason else fault)


def _require_impossible(case: Garden, result: Result) -> None:
    if (maze := result.maze) is None:
        return
    if case.rows * case.columns > _MOST_SHOWN_CELLS:
        raise WrongAnswer("it is possible: there is a maze that joins every pair")
    rows = "row" if case.rows == 1 else "rows"
    raise WrongAnswer(f"it is possible: the maze with {rows} {' '.join(maze)} joins every pair")


def _shape_fault(case: Garden, maze: Maze) -> str | None:
    try:
        require_rows(maze[: case.rows], case.columns)
    except InputError as error:
        return error.cause
    if len(maze) != case.rows:
        return f"the maze has {plural(len(maze), 'row')}, not {case.rows}"
    return None


def _path_fault(case: Garden, maze: Maze) -> str | None:
    reached = trace_valid(maze)
    for courtier, partner in case.pairs:
        if reached[courtier] != partner:
            return f"courtier {courtier + 1} reaches {reached[courtier] + 1}, not {partner + 1}"
    return None
