"""The page of a verdict, with its failing case drawn.

It says what is wrong and never why, so that it gives nothing of the puzzle away.
"""

import io
from itertools import islice
from typing import Any, NamedTuple

from upsolve.canvas.explainer import Explanation, load_explainer
from upsolve.core.contest import Contest, WrongAnswer, load_contest
from upsolve.core.errors import InputError, Unproven
from upsolve.core.puzzle import Puzzle
from upsolve.core.registry import PUZZLES
from upsolve.judging import Counterexample, Judgement
from upsolve.problems.builtin import outputs
from upsolve.problems.builtin.problem import PuzzleProblem
from upsolve.problems.interface import Problem
from upsolve.report.listings import as_bytes
from upsolve.report.pages import Entry, Figure, render

_MOST_DRAWN = 3  # cases, when none is known to be the one at fault
_SOLVING_SECONDS = 10


class CaseAtFault(NamedTuple):
    """One case's part of the input, of the program's output and of a right output."""

    input: str
    output: str
    expected: str


class Cases(NamedTuple):
    """What the page knows of the cases in a failing input. It is empty if they cannot be read."""

    total: int = 0
    drawn: tuple[Entry, ...] = ()
    alone: CaseAtFault | None = None


def judgement_html(judgement: Judgement) -> str:
    """One self-contained page for what ``judging.judge`` or ``judging.stress`` returns.

    It holds the whole failing input, and solves the failing case again. Outputs are cut to 60 lines
    of 400 characters.

    >>> from upsolve.judging import Judgement, Verdict
    >>> "accepted" in judgement_html(Judgement(puzzle="pipes", program="a.py", verdict=Verdict.AC))
    True
    """
    problem, example = _problem(judgement), judgement.counterexample
    cases, question = Cases(), ""
    if example and isinstance(problem, PuzzleProblem):
        cases, question = _cases(problem.contest, example), load_explainer(problem.name).question
    title = problem.title if problem else judgement.puzzle
    return render(
        "judgement.html", title=title, judgement=judgement, cases=cases, question=question
    )


def _problem(judgement: Judgement) -> Problem | None:
    if judgement.problem is None and judgement.puzzle in PUZZLES:
        # A judgement that was built by hand, or unpickled, has nothing but a name.
        return PuzzleProblem(load_contest(judgement.puzzle))
    return judgement.problem


def _cases(contest: Contest[Any], example: Counterexample) -> Cases:
    puzzle, labelled, index = contest.puzzle, contest.labelled, example.case
    try:
        cases = puzzle.read(as_bytes(example.input))
    except InputError:
        return Cases()
    if index is None or index >= len(cases):
        firsts = enumerate(cases[:_MOST_DRAWN])
        return Cases(len(cases), tuple(_draw(puzzle, case, place, []) for place, case in firsts))
    theirs, ours = (_answer(text, index, labelled) for text in (example.output, example.expected))
    drawn = _draw(puzzle, cases[index], index, _unlabelled(theirs, index) if labelled else theirs)
    alone = CaseAtFault(puzzle.write_case(cases[index]), "\n".join(theirs), "\n".join(ours))
    return Cases(len(cases), (drawn,), alone)


def _draw(puzzle: Puzzle[Any, Any], case: Any, index: int, claim: list[str]) -> Entry:
    try:
        explanation = Explanation.of(puzzle.solve(case, time_limit=_SOLVING_SECONDS))
    except Unproven as unproven:
        explanation = Explanation.of(unproven)
    panels = explanation.explainer.compare(explanation.result, claim)
    return Entry.listed(index + 1, explanation)._replace(figures=list(map(Figure.of, panels)))


def _answer(output: str, index: int, labelled: bool) -> list[str]:
    """One case's lines of an output, cut as the checker cut them."""
    answers = outputs.answers(io.BytesIO(as_bytes(output)), labelled)
    return next(islice(answers, index, None), [])


def _unlabelled(answer: list[str], index: int) -> list[str]:
    try:
        return answer and outputs.without_label(answer, index + 1)
    except WrongAnswer:
        return []
