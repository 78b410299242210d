"""The contract for explaining: how a puzzle puts a result into words and pictures."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic, Literal, NamedTuple

from upsolve.canvas.excerpts import capitalised
from upsolve.canvas.panel import Panel
from upsolve.canvas.steps import Step, StepLog, paragraph
from upsolve.canvas.svg import sheet
from upsolve.core.errors import InputError, Unproven
from upsolve.core.numerals import as_seconds
from upsolve.core.puzzle import (
    DEFAULT_METHOD,
    DEFAULT_TIME_LIMIT,
    Drawable,
    Outcome,
    ResultT,
    load_puzzle,
)
from upsolve.core.registry import PUZZLES, load_part


class Game(NamedTuple):
    """What a statement's page needs to be playable, besides the puzzle's ``teaching/play.js``."""

    how: str  # how to play and how to read the board, with no hint at a method
    cases: Sequence[str]  # small inputs to play after the sample, the easiest first
    may_be_impossible: bool = False


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Explainer(Generic[ResultT]):
    """A puzzle's words and pictures for a result. They stay short however large the case is.

    Only ``answer`` and ``sentences`` may call a result optimal, as the rest also get unproven ones.
    """

    question: str  # what the puzzle asks, with no hint at how to answer it
    terms: str = ""  # what the words of the methods' steps mean
    subject: Callable[[Any], str]  # a case, in a few words
    items: Callable[[Any], int]  # about how many cells or numbers a case's input has
    answer: Callable[[ResultT], str]  # a possible case's answer, in a few words
    sentences: Callable[[ResultT], Iterable[str]]
    sketch: Callable[[ResultT], Iterable[str]]  # lines of ASCII
    draw: Callable[[ResultT], Iterable[Panel]]
    # The lines of an answer that is too long for a heading, or one on where to get them.
    spelled: Callable[[ResultT], Sequence[str]] = lambda result: ()
    # Each runs the method of that name. It takes a case and a StepLog, then the seconds if timed.
    narrators: Mapping[str, Callable[..., ResultT]]
    # For the judge's report. It draws the input and a right answer, with a claimed answer's lines
    # if there are any and they can be drawn. It gives away nothing about how to solve the puzzle.
    compare: Callable[[ResultT, Sequence[str]], Iterable[Panel]]
    game: Game


def load_explainer(name: str) -> Explainer[Any]:
    """What it takes to explain and draw the results of the puzzle with this name."""
    explainer: Explainer[Any] = load_part(name, "teaching", "EXPLAINER")
    return explainer


@dataclass(frozen=True)
class Walkthrough(Drawable):
    """A method's steps on one case, and its result or the ``Unproven`` that it raised."""

    method: str
    steps: tuple[Step, ...]
    outcome: Outcome


def steps(
    case: object, method: str = DEFAULT_METHOD, time_limit: float = DEFAULT_TIME_LIMIT
) -> Walkthrough:
    """Solve any puzzle's case by a method, and keep that method's steps.

    A long loop is cut short with a note, so there are at most 50 steps however large the case is.

    >>> from upsolve import showdown
    >>> steps(showdown.Tournament(1, 1, 1, 0), "brute").steps[0].words
    'Try 1 is PR, which has no tie. Every earlier line-up has one.'
    """
    if (name := _puzzle_of(case)) is None:
        raise InputError(f"expected a case of one of the puzzles, not {type(case).__name__}")
    chosen, seconds = load_puzzle(name).method_for(case, method), as_seconds(time_limit)
    narrate, log = load_explainer(name).narrators[method], StepLog()
    try:
        outcome = narrate(case, log, seconds) if chosen.timed else narrate(case, log)
    except Unproven as unproven:
        log.add(f"the method stops here, with its answer {(outcome := unproven)}")
    return Walkthrough(method, tuple(log.steps), outcome)


def _puzzle_of(thing: object) -> str | None:
    modules = [kind.__module__ for kind in type(thing).__mro__]
    return next((n for m in modules for n in PUZZLES if m.startswith(f"upsolve.{n}.")), None)


class Explanation(NamedTuple):
    """An outcome with its puzzle's explainer. It never presents an unproven one as the answer."""

    puzzle: str
    result: Any
    lower_bound: int | None  # None if the result is proven
    method: str = ""  # the method whose steps are shown, if any
    steps: tuple[Step, ...] = ()

    @staticmethod
    def of(outcome: Outcome | Walkthrough) -> "Explanation":
        if isinstance(outcome, Walkthrough):
            explanation = Explanation.of(outcome.outcome)
            return explanation._replace(method=outcome.method, steps=outcome.steps)
        if isinstance(outcome, Unproven):
            return Explanation.of(outcome.best)._replace(lower_bound=outcome.lower_bound)
        if (name := _puzzle_of(outcome)) and hasattr(outcome, "case"):
            return Explanation(name, outcome, None)
        raise InputError(f"expected what a puzzle's solve returns, not {type(outcome).__name__}")

    @property
    def explainer(self) -> Explainer[Any]:
        return load_explainer(self.puzzle)

    @property
    def status(self) -> Literal["solved", "impossible", "unproven"]:
        if self.lower_bound is not None:
            return "unproven"
        return "impossible" if self.result.reason else "solved"

    @property
    def subject(self) -> str:
        return self.explainer.subject(self.result.case)

    @property
    def answer(self) -> str:
        if self.status == "unproven":
            return f"unproven, from {self.lower_bound} to {self.result.answer}"
        return "impossible" if self.result.reason else self.explainer.answer(self.result)

    @property
    def words(self) -> str:
        if self.status == "unproven":
            return (
                f"The search stopped with the optimum unproven. It is at least {self.lower_bound} "
                f"and at most {self.result.answer}. What follows is the best that was found, "
                "which may not be the answer."
            )
        return paragraph(self.explainer.sentences(self.result))

    @property
    def idea(self) -> str:
        """What the method does, and what the words of its steps mean."""
        idea = load_puzzle(self.puzzle).method(self.method).idea if self.method else ""
        return idea and f"The {self.method} method: {idea}. {self.explainer.terms}".strip()

    def numbered_steps(self) -> list[tuple[int | None, Step]]:
        """The steps from 1. A note on steps that are left out has no number."""
        numbers = count(1)
        return [(None if step.cut else next(numbers), step) for step in self.steps]

    def sketch(self) -> list[str]:
        return [line.rstrip() for line in self.explainer.sketch(self.result)]

    def spelled(self) -> Sequence[str]:
        return () if self.result.reason else self.explainer.spelled(self.result)

    def panels(self) -> list[Panel]:
        return list(self.explainer.draw(self.result))

    def svg(self) -> str:
        subject = f"{load_puzzle(self.puzzle).title}: {self.subject}"
        panels = [_step_panel(*step) for step in self.numbered_steps()] + self.panels()
        subject += f", by the {self.method} method" if self.method else ""
        question = f"{self.explainer.question} {self.idea}"
        return sheet(subject, question, capitalised(self.answer), self.words, panels)


def _step_panel(number: int | None, step: Step) -> Panel:
    panel = step.picture.panel() if step.picture else Panel("")
    panel.title = ". ".join(filter(None, [f"Step {number}" if number else "...", panel.title]))
    panel.lead = step.words
    return panel
