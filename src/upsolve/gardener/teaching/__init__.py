"""What it takes to explain a garden's result, in words and in pictures."""

from upsolve.canvas.explainer import Explainer, Game
from upsolve.gardener.model import Result
from upsolve.gardener.teaching import draw, explain, steps

EXPLAINER: Explainer[Result] = Explainer(
    question=(
        "Courtiers stand round an R x C garden, numbered clockwise from the top left, and the "
        "input lists them in pairs. Which diagonal hedge should each cell have, so that a path of"
        " its own joins each pair?"
    ),
    terms=("The depth of a pair is the number of pairs that enclose it, itself included."),
    subject=explain.subject,
    items=lambda garden: len(garden.partners),
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    spelled=explain.spelled,
    compare=draw.compare,
    narrators={"fast": steps.fast, "walk": steps.walk, "brute": steps.brute},
    game=Game(
        how=(
            "Pick a cell to flip its hedge, and join every pair. The small number beside a "
            "courtier is their partner. A dashed path joins two who are not a pair."
        ),
        cases=(
            "2 2\n1 8 2 3 4 5 6 7",
            "2 3\n1 4 2 3 5 10 6 7 8 9",
            "2 3\n1 10 2 7 3 6 4 5 8 9",
            "3 4\n1 14 2 9 3 4 5 8 6 7 10 13 11 12",
            "5 5\n1 8 2 3 4 7 5 6 9 20 10 15 11 12 13 14 16 19 17 18",
        ),
        may_be_impossible=True,
    ),
)
