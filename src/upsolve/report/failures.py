"""The page for a judgement: its verdict, its sets, and the failing case with the fault marked."""

import io
from itertools import islice
from typing import Any

from upsolve.canvas.explainer import Explanation
from upsolve.core.contest import Contest, WrongAnswer, load_contest
from upsolve.core.errors import Unproven
from upsolve.core.puzzle import Puzzle
from upsolve.core.registry import PUZZLES
from upsolve.judging import Counterexample, Judgement
from upsolve.problems.builtin import outputs
from upsolve.problems.builtin.problem import PuzzleProblem
from upsolve.problems.interface import Problem
from upsolve.report.pages import Entry, render

_MOST_DRAWN = 3  # cases, when none is known to be the one at fault
_SOLVING_SECONDS = 10


def judgement_html(judgement: Judgement) -> str:
    """One self-contained page for what ``judging.judge`` or ``judging.stress`` returns.

    It solves the failing case again. Listings are cut to 60 lines of 400 characters.

    >>> from upsolve.judging import Judgement, Verdict
    >>> "accepted" in judgement_html(Judgement(puzzle="pipes", program="a.py", verdict=Verdict.AC))
    True
    """
    problem, example = _problem(judgement), judgement.counterexample
    values: dict[str, Any] = {"count": 0, "drawn": [], "alone": None}
    if example and isinstance(problem, PuzzleProblem):
        values = _pictures(problem.contest, example)
    title = problem.title if problem else judgement.puzzle
    return render("judgement.html", title=title, judgement=judgement, **values)


def _problem(judgement: Judgement) -> Problem | None:
    if judgement.problem is None and judgement.puzzle in PUZZLES:
        # A judgement that was built by hand, or unpickled, has nothing but a name.
        return PuzzleProblem(load_contest(judgement.puzzle))
    return judgement.problem


def _pictures(contest: Contest[Any], example: Counterexample) -> dict[str, Any]:
    puzzle, labelled = contest.puzzle, contest.labelled
    cases = puzzle.read(example.input)
    if (index := example.case) is not None:
        theirs, ours = (
            _answer(text, index, labelled) for text in (example.output, example.expected)
        )
        claim = _unlabelled(theirs, index) if labelled else theirs
        drawn = [_draw(puzzle, cases[index], index, claim)]
        alone = puzzle.write_case(cases[index]), "\n".join(theirs), "\n".join(ours)
    else:
        drawn = [_draw(puzzle, case, index, []) for index, case in enumerate(cases[:_MOST_DRAWN])]
        alone = None
    return {"count": len(cases), "drawn": drawn, "alone": alone}


def _draw(puzzle: Puzzle[Any, Any], case: Any, index: int, claim: list[str]) -> Entry:
    try:
        explanation = Explanation.of(puzzle.solve(case, time_limit=_SOLVING_SECONDS))
    except Unproven as unproven:
        explanation = Explanation.of(unproven)
    panels = list(explanation.explainer.compare(explanation.result, claim)) if claim else []
    return Entry.of(index + 1, explanation, panels or explanation.panels())


def _answer(output: str, index: int, labelled: bool) -> list[str]:
    """One case's lines of an output, cut as the checker cut them."""
    answers = outputs.answers(io.BytesIO(output.encode(errors="replace")), labelled)
    return next(islice(answers, index, None), [])


def _unlabelled(answer: list[str], index: int) -> list[str]:
    try:
        return answer and outputs.without_label(answer, index + 1)
    except WrongAnswer:
        return []
