"""The record of the words and pictures that explain a result of showdown."""

from upsolve.canvas.explainer import Explainer, Game
from upsolve.showdown.model import Result
from upsolve.showdown.teaching import draw, explain, steps

EXPLAINER: Explainer[Result] = Explainer(
    question=(
        "Neighbours in a line play a rock-paper-scissors knockout of N rounds, and each player "
        "always makes the same move. Given R rock, P paper and S scissors players, what is the "
        "alphabetically first line-up in which no match is a tie?"
    ),
    terms=(
        "A block is the 1, 2, 4, 8, ... neighbours who lead to one winner, and a block of level L "
        "has 2^L players."
    ),
    subject=explain.subject,
    items=lambda case: 4,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    spelled=explain.spelled,
    compare=draw.compare,
    narrators={
        "fast": steps.fast,
        "forward": steps.forward,
        "backward": steps.backward,
        "brute": steps.brute,
    },
    game=Game(
        how=(
            "Pick a player and then another to swap the two. Each match's winner moves on, and = "
            "is a tie. Find the alphabetically first line-up in which every match ends."
        ),
        cases=(
            "2 2 1 1",
            "3 3 3 2",
            "3 4 2 2",
            "3 2 3 3",
            "4 5 6 5",
        ),
        may_be_impossible=True,
    ),
)
