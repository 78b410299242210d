"""Committee's side of the explaining contract."""

from upsolve.committee import draw, explain
from upsolve.committee.model import Result
from upsolve.exhibit import Exhibit

EXHIBIT: Exhibit[Result] = Exhibit(
    subject=explain.subject,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    compare=draw.compare,
)
