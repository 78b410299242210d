"""The record of the words and pictures that explain a result of showdown."""

from upsolve.canvas.explainer import Explainer
from upsolve.showdown.model import Result
from upsolve.showdown.teaching import draw, explain

EXPLAINER: Explainer[Result] = Explainer(
    subject=explain.subject,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    compare=draw.compare,
)
