"""How a committee's result is explained, in words and in pictures."""

from upsolve.canvas.explainer import Explainer, Game
from upsolve.committee.model import Result
from upsolve.committee.teaching import draw, explain, steps

EXPLAINER: Explainer[Result] = Explainer(
    question=(
        "Each of N members votes yes with a known chance, independently of the others. What is "
        "the highest chance of a tied vote that a committee of K of them can have?"
    ),
    terms=(
        "A split is a committee of the M members with the lowest chances and the K - M with the "
        "highest, and is named by its M."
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
    game=Game(
        how=(
            "Each box is a member's chance of a yes. Pick members to appoint them or to drop them, "
            "and make a tie as likely as you can."
        ),
        cases=(
            "4 2\n0.50 1.00 0.50 0.00",
            "5 2\n0.30 0.10 0.45 0.20 0.35",
            "6 4\n0.60 0.15 0.90 0.40 0.75 0.25",
            "8 4\n0.70 0.95 0.55 0.20 0.85 0.60 0.45 0.80",
            "12 6\n0.35 0.05 0.55 0.20 0.90 0.30 0.10 0.45 0.65 0.15 0.40 0.25",
        ),
    ),
)
