"""What it takes to explain a garden's result, in words and in pictures."""

from upsolve.canvas.explainer import Explainer
from upsolve.gardener.model import Result
from upsolve.gardener.teaching import draw, explain, steps

EXPLAINER: Explainer[Result] = Explainer(
    question=(
        "Courtiers stand round an R x C garden, numbered clockwise from the top left, and the "
        "input lists them in pairs. Which diagonal hedge should each cell have, so that a path of"
        " its own joins each pair?"
    ),
    subject=explain.subject,
    items=lambda garden: len(garden.partners),
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    compare=draw.compare,
    narrators={"fast": steps.fast, "walk": steps.walk, "brute": steps.brute},
)
