"""How a committee's result is explained, in words and in pictures."""

from upsolve.canvas.explainer import Explainer
from upsolve.committee.model import Result
from upsolve.committee.teaching import draw, explain, steps

EXPLAINER: Explainer[Result] = Explainer(
    question=(
        "Each of N members votes yes with a known chance, independently of the others. What is "
        "the highest chance of a tied vote that a committee of K of them can have?"
    ),
    subject=explain.subject,
    items=lambda case: len(case.chances),
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    compare=draw.compare,
    narrators={
        "fast": steps.fast,
        "search": steps.search,
        "scan": steps.scan,
        "brute": steps.brute,
    },
)
