"""What it takes to explain a factory's answer, in words and in pictures."""

from upsolve.canvas.explainer import Explainer
from upsolve.factory.model import Result
from upsolve.factory.teaching import draw, explain

EXPLAINER: Explainer[Result] = Explainer(
    subject=explain.subject,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
)
