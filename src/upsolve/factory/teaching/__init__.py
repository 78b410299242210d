"""What it takes to explain a factory's answer, in words and in pictures."""

from upsolve.canvas.explainer import Explainer, Game
from upsolve.factory.model import Result
from upsolve.factory.teaching import draw, explain, steps

EXPLAINER: Explainer[Result] = Explainer(
    question=(
        "N workers arrive in any order, and each takes any free machine that they know, marked by"
        " a 1 in their row. What is the fewest lessons, each teaching one worker one machine, "
        "after which all N machines always get a worker?"
    ),
    terms=(
        "A component is a set of workers and machines that skills connect. A group is a set of "
        "components, and is balanced if it has as many workers as machines. Once its workers know "
        "all of its machines, it is a block."
    ),
    subject=explain.subject,
    items=lambda case: case.size**2,
    answer=explain.answer,
    sentences=explain.sentences,
    sketch=explain.sketch,
    draw=draw.panels,
    compare=draw.compare,
    narrators={
        "fast": steps.searching(
            "fast", "try a short search, and then column generation if need be"
        ),
        "search": steps.searching("search", "search the minimal groups, remembering each state"),
        "columns": steps.searching("columns", "generate groups as the columns of a linear program"),
        "subsets": steps.subsets,
        "brute": steps.brute,
    },
    game=Game(
        how=(
            "A square is a skill. Pick an empty cell to give that lesson, which shows as a ring, "
            "or to take it back. While a day can go wrong, you are shown one: the order of arrival "
            "is on the right, and a frame marks the machine that each worker takes."
        ),
        cases=(
            "2\n10\n00",
            "3\n110\n010\n001",
            "4\n0010\n0000\n1001\n0010",
            "5\n01000\n00101\n01000\n00000\n10000",
            "6\n010010\n000100\n100000\n000100\n100000\n000001",
        ),
    ),
)
