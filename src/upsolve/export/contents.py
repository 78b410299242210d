"""The files of a package. Each comes from what the judge itself uses."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from upsolve.core.contest import Contest
from upsolve.export import validators
from upsolve.export.formats import Layout
from upsolve.problems.builtin.problem import PuzzleProblem
from upsolve.report.teaching import statement_latex


def package_files(contest: Contest[Any], layout: Layout) -> Iterator[tuple[str, str]]:
    """Each file's path within the package, and its text."""
    home = files(f"upsolve.{contest.puzzle.name}.judging")
    output_validator = home / "package" / "output_validator.py"
    yield from layout.settings_files(contest, output_validator.is_file())
    yield layout.statement, statement_latex(contest.puzzle.name)
    yield layout.input_validator, validators.input_validator(contest)
    if layout.answer_validator:
        yield layout.answer_validator, validators.answer_validator(contest)
    if output_validator.is_file():
        yield layout.output_validator, output_validator.read_text("utf-8")
    yield from _data(contest)
    for verdict in filter(lambda entry: entry.is_dir(), (home / "solutions").iterdir()):
        for solution in verdict.iterdir():
            if solution.name.endswith(".py"):
                yield f"submissions/{verdict.name}/{solution.name}", solution.read_text("utf-8")


def _data(contest: Contest[Any]) -> Iterator[tuple[str, str]]:
    for order, group in enumerate(PuzzleProblem(contest).groups()):
        for number, test in enumerate(group.tests, 1):
            # Tools run files in the order of their names, and small ones should come first.
            stem = f"secret/{order}-{group.name}-{number}" if order else f"sample/{number}"
            yield f"data/{stem}.in", test.input.decode()
            yield f"data/{stem}.ans", test.answer.decode()
