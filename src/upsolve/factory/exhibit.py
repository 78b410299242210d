"""Factory's side of the explaining contract."""

from upsolve.exhibit import Exhibit
from upsolve.factory import draw, explain
from upsolve.factory.model import Result

EXHIBIT: Exhibit[Result] = Exhibit(
    subject=explain.subject,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
)
