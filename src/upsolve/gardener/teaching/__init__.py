"""What it takes to explain a garden's result, in words and in pictures."""

from upsolve.canvas.explainer import Explainer
from upsolve.gardener.model import Result
from upsolve.gardener.teaching import draw, explain

EXPLAINER: Explainer[Result] = Explainer(
    subject=explain.subject,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    compare=draw.compare,
)
