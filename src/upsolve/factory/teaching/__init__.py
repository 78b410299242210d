"""What it takes to explain a factory's answer, in words and in pictures."""

from upsolve.canvas.explainer import Explainer
from upsolve.factory.model import Result
from upsolve.factory.teaching import draw, explain, steps

EXPLAINER: Explainer[Result] = Explainer(
    question=(
        "N workers arrive in any order, and each takes any free machine that they know, marked by"
        " a 1 in their row. What is the fewest lessons, each teaching one worker one machine, "
        "after which all N machines always get a worker?"
    ),
    subject=explain.subject,
    items=lambda case: case.size**2,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    compare=draw.compare,
    narrators={
        "fast": steps.searching(
            "fast", "try a short search, and then column generation if need be"
        ),
        "search": steps.searching("search", "search the minimal groups, remembering each state"),
        "columns": steps.searching("columns", "generate groups as the columns of a linear program"),
        "subsets": steps.subsets,
        "brute": steps.brute,
    },
)
