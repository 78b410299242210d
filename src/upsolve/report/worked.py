"""The worked cases that any puzzle's documents can call for. A case is given as contest text."""

import re
from collections.abc import Iterator
from textwrap import indent
from typing import Any

from upsolve.canvas.explainer import Explanation, steps
from upsolve.canvas.figure import Figure
from upsolve.canvas.sketch import beside
from upsolve.core.puzzle import Puzzle

_PHONE_COLUMNS = 34


class WorkedCases:
    """Spells worked cases as Markdown, and keeps their figures in the order that they appear."""

    def __init__(self, puzzle: Puzzle[Any, Any]) -> None:
        self._puzzle = puzzle
        self.figures: list[Figure] = []

    def spelled(self, value: object) -> object:
        """What a template prints for a value. A figure becomes a fenced block of ASCII."""
        if not isinstance(value, Figure):
            return value
        self.figures.append(value)
        return f"```\n{value.text}```"

    def solved(self, case: str) -> Any:
        return self._puzzle.solve(self._read(case))

    def steps(self, method: str, case: str) -> str:
        """The case, then a numbered list of what the method does with it."""
        return "\n\n".join(self._steps(method, case))

    def _steps(self, method: str, case: str) -> Iterator[str]:
        explanation = Explanation.of(steps(self._read(case), method))
        command = f"upsolve explain {self._puzzle.name} --method {method}"
        yield f"**Worked case.** These are the steps of `{command}` on this input:"
        yield _input(case)
        for number, step in enumerate(explanation.steps, 1):
            marker = f"{number}. "
            yield marker + _as_markdown(step.words)
            if step.picture:
                figure = Figure(step.sketch.splitlines(), [step.picture.panel()])
                yield indent(str(self.spelled(figure)), " " * len(marker))

    def counterexample(self, solution: str, case: str, printed: str) -> str:
        """A case, what a shipped wrong solution prints for it, and the right answer."""
        right = b"".join(self._puzzle.write_result(1, self.solved(case))).decode()
        columns = (
            [f"{solution}.py", *printed.splitlines()],
            ["right", *right.removeprefix("Case #1:").split()],
        )
        lines = beside(*columns)
        if max(map(len, lines)) > _PHONE_COLUMNS:
            lines = [
                line for title, *rest in columns for line in (title, *map("  {}".format, rest))
            ]
        outputs = f"```\n{Figure(lines, ()).text}```"
        return "\n\n".join(["On this input:", _input(case), "the answers are:", outputs])

    def _read(self, case: str) -> Any:
        return self._puzzle.read(f"1\n{case}")[0]


def _input(case: str) -> str:
    """A case as a whole input, with its count line, so that any program takes it as it is."""
    return f"```\n1\n{case.strip()}\n```"


def _as_markdown(words: str) -> str:
    """A step's words put a character such as a hedge in quotes, where Markdown has backticks."""
    return re.sub(r"'([^\w\s])'", r"`\1`", words)
