"""How a committee's result is explained, in words and in pictures."""

from upsolve.canvas.explainer import Explainer
from upsolve.committee.model import Result
from upsolve.committee.teaching import draw, explain

EXPLAINER: Explainer[Result] = Explainer(
    subject=explain.subject,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    compare=draw.compare,
)
