"""The record of the words and pictures that explain a result of pipes."""

from upsolve.canvas.explainer import Explainer
from upsolve.pipes.model import Result
from upsolve.pipes.teaching import draw, explain

EXPLAINER: Explainer[Result] = Explainer(
    subject=explain.subject,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
)
