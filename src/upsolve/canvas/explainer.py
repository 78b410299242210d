"""The contract for explaining: how a puzzle puts a result into words and pictures."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple

from upsolve.canvas.excerpts import capitalised
from upsolve.canvas.panel import Panel
from upsolve.canvas.svg import sheet
from upsolve.core.errors import InputError, Unproven
from upsolve.core.puzzle import Outcome, ResultT, load_puzzle
from upsolve.core.registry import PUZZLES, load_part


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Explainer(Generic[ResultT]):
    """A puzzle's words and pictures for a result. They stay short however large the case is.

    Only ``answer`` and ``sentences`` may call a result optimal, as the rest also get unproven ones.
    """

    subject: Callable[[Any], str]  # a case, in a few words
    answer: Callable[[ResultT], str]  # a possible case's answer, in a few words
    sentences: Callable[[ResultT], Iterable[str]]
    sketch: Callable[[ResultT], Iterable[str]]  # lines of ASCII
    draw: Callable[[ResultT], Iterable[Panel]]
    # Draws a claimed answer's lines beside the right answer, or nothing if they cannot be drawn.
    compare: Callable[[ResultT, Sequence[str]], Iterable[Panel]] = lambda result, claim: ()


def load_explainer(name: str) -> Explainer[Any]:
    """What it takes to explain and draw the results of the puzzle with this name."""
    explainer: Explainer[Any] = load_part(name, "teaching", "EXPLAINER")
    return explainer


class Explanation(NamedTuple):
    """An outcome with its puzzle's explainer. It never presents an unproven one as the answer."""

    puzzle: str
    result: Any
    lower_bound: int | None  # None if the result is proven

    @staticmethod
    def of(outcome: Outcome) -> "Explanation":
        if isinstance(outcome, Unproven):
            return Explanation.of(outcome.best)._replace(lower_bound=outcome.lower_bound)
        for kind in type(outcome).__mro__:
            for name in PUZZLES:
                if kind.__module__.startswith(f"upsolve.{name}.") and hasattr(outcome, "case"):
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
        sentences = self.explainer.sentences(self.result)
        return " ".join(f"{capitalised(sentence)}." for sentence in sentences)

    def sketch(self) -> list[str]:
        return [line.rstrip() for line in self.explainer.sketch(self.result)]

    def panels(self) -> list[Panel]:
        return list(self.explainer.draw(self.result))

    def svg(self) -> str:
        subject = f"{load_puzzle(self.puzzle).title}: {self.subject}"
        return sheet(subject, capitalised(self.answer), self.words, self.panels())
