"""The record of the words and pictures that explain a result of pipes."""

from upsolve.canvas.explainer import Explainer
from upsolve.pipes.model import Result
from upsolve.pipes.teaching import draw, explain, steps

EXPLAINER: Explainer[Result] = Explainer(
    question=(
        "A click turns one pipe between - and |. What is the fewest clicks that join each pair of"
        " equal letters by pipes? The answer is F if no clicks will do."
    ),
    subject=explain.subject,
    items=lambda board: board.height * board.width,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    compare=draw.compare,
    narrators={"fast": steps.fast, "grid": steps.grid, "brute": steps.brute},
)
