"""The page of a verdict, with its failing case drawn.

It says what is wrong and never why, so that it gives nothing of the puzzle away.
"""

import io
import os
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from upsolve.canvas.explainer import Explanation, load_explainer
from upsolve.core.contest import Contest, WrongAnswer, load_contest
from upsolve.core.errors import InputError, Unproven
from upsolve.core.files import write_whole
from upsolve.core.puzzle import Puzzle
from upsolve.core.registry import PUZZLES
from upsolve.display.drawings import drawings
from upsolve.judging import Counterexample, Judgement
from upsolve.problems.builtin import outputs
from upsolve.problems.builtin.problem import PuzzleProblem
from upsolve.problems.interface import Problem
from upsolve.report.attachments import Attachments
from upsolve.report.listings import as_bytes
from upsolve.report.pages import Entry, Figure, render

_MOST_DRAWN = 3  # cases, when none is known to be the one at fault
_SOLVING_SECONDS = 10
_MOST_PICTURE_BYTES = 1_000_000


class Cases(NamedTuple):
    """What the page knows of a puzzle's failing input. It is empty if that cannot be read."""

    total: int = 0
    drawn: tuple[Entry, ...] = ()
    at_fault: str = ""  # This is the wrong case's part of the input.


class Drawings:
    """Draws the failing inputs of one page, until it holds as many pictures as it should."""

    def __init__(self) -> None:
        self._size = 0

    def of(self, example: Counterexample) -> tuple[list[Figure], list[str]]:
        """The pictures, and a sentence on each one that is left out."""
        if example.structures and self._size > _MOST_PICTURE_BYTES:
            return [], ["This input is not drawn, since the page has too many pictures."]
        drawn = list(drawings(example))
        figures = [Figure.of(each) for each in drawn if not isinstance(each, str)]
        self._size += sum(figure.size for figure in figures)
        return figures, [each for each in drawn if isinstance(each, str)]


def judgement_html(judgement: Judgement) -> str:
    """One self-contained page for what ``judging.judge`` or ``judging.stress`` returns.

    It holds the whole failing input, and only a part of a large output.

    >>> from upsolve.judging import Judgement, Verdict
    >>> "accepted" in judgement_html(Judgement(puzzle="pipes", program="a.py", verdict=Verdict.AC))
    True
    """
    return _page(judgement, Attachments(), "page.html")


def write_report(judgement: Judgement, path: str | os.PathLike[str]) -> Path | None:
    """Write that page, with its large inputs and outputs in a folder beside it.

    Return the folder, or None if the page needs none.
    """
    attachments = Attachments(Path(path))
    write_whole(Path(path), _page(judgement, attachments, "page.html"))
    return attachments.folder


def notebook_html(judgement: Judgement) -> str:
    """The report as a part of a notebook's page, whose own style it leaves alone."""
    return _page(judgement, Attachments(keeps_inputs=False), "notebook.html")


def _page(judgement: Judgement, attachments: Attachments, frame: str) -> str:
    problem, example = _problem(judgement), judgement.counterexample
    cases, question = Cases(), ""
    if example and isinstance(problem, PuzzleProblem):
        cases, question = _cases(problem.contest, example), load_explainer(problem.name).question
    return render(
        "judgement.html",
        frame=frame,
        title=problem.title if problem else judgement.puzzle,
        judgement=judgement,
        cases=cases,
        question=question,
        attachments=attachments,
        drawings=Drawings(),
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
    theirs = _answer(example.output, index, labelled)
    drawn = _draw(puzzle, cases[index], index, _unlabelled(theirs, index) if labelled else theirs)
    return Cases(len(cases), (drawn,), puzzle.write_case(cases[index]))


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
