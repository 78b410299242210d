"""The record of the words and pictures that explain a result of showdown."""

from upsolve.canvas.explainer import Explainer
from upsolve.showdown.model import Result
from upsolve.showdown.teaching import draw, explain, steps

EXPLAINER: Explainer[Result] = Explainer(
    question=(
        "Neighbours in a line play a rock-paper-scissors knockout of N rounds, and each player "
        "always makes the same move. Given R rock, P paper and S scissors players, what is the "
        "alphabetically first line-up in which no match is a tie?"
    ),
    subject=explain.subject,
    items=lambda case: 4,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    compare=draw.compare,
    narrators={
        "fast": steps.fast,
        "forward": steps.forward,
        "backward": steps.backward,
        "brute": steps.brute,
    },
)
