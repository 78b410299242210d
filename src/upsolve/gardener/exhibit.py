"""Gardener's side of the explaining contract."""

from upsolve.exhibit import Exhibit
from upsolve.gardener import draw, explain
from upsolve.gardener.model import Result

EXHIBIT: Exhibit[Result] = Exhibit(
    subject=explain.subject,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    compare=draw.compare,
)
