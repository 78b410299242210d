"""The record of the words and pictures that explain a result of pipes."""

from upsolve.canvas.explainer import Explainer, Game
from upsolve.pipes.model import Result
from upsolve.pipes.teaching import draw, explain, steps

EXPLAINER: Explainer[Result] = Explainer(
    question=(
        "A click turns one pipe between - and |. What is the fewest clicks that join each pair of"
        " equal letters by pipes? The answer is F if no clicks will do."
    ),
    terms=("A route is the straight run of cells between the two letters of a pair."),
    subject=explain.subject,
    items=lambda board: board.height * board.width,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    compare=draw.compare,
    narrators={"fast": steps.fast, "grid": steps.grid, "brute": steps.brute},
    game=Game(
        how=(
            "Click a pipe to turn it, and join every pair in the fewest clicks. A ring marks a "
            "pipe that you have turned, and turning it back takes the click back."
        ),
        cases=(
            "2 4\nA||A\n-|-|",
            "4 4\nA|-A\nb||c\n--|-\nb-|c",
            "4 5\nA|-|A\n-B-|-\n|-c|c\n|B|--",
            "5 6\nA|-|Ab\nC-d|d-\n-|-e-|\n|f|-f-\nC-|e|b",
            "6 6\nA-|-Ab\nC|d|d-\n-E-|E|\n|g-F--\nC-|-||\n|g-F|b",
        ),
        may_be_impossible=True,
    ),
)
