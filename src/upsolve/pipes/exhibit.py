"""Pipes' side of the explaining contract."""

from upsolve.exhibit import Exhibit
from upsolve.pipes import draw, explain
from upsolve.pipes.model import Result

EXHIBIT: Exhibit[Result] = Exhibit(
    subject=explain.subject,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
)
