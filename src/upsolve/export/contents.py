"""The files of a package. Each comes from what the judge itself uses."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from upsolve.core.contest import Contest
from upsolve.export import validators
from upsolve.export.formats import FORMATS, Package, group_name
from upsolve.judging import Session
from upsolve.problems.builtin.problem import PuzzleProblem
from upsolve.problems.builtin.solutions import solutions
from upsolve.problems.interface import Group, Problem
from upsolve.report.teaching import statement_html, statement_latex


def package_files(
    contest: Contest[Any], format: str, scoring: bool, seed: int | None
) -> Iterator[tuple[str, str]]:
    """Each file's path within the package, and its text."""
    name, places = contest.puzzle.name, FORMATS[format]
    home = Path(str(files(f"upsolve.{name}.judging")))
    problem = PuzzleProblem(contest, seed=seed)
    groups = problem.groups()
    sources = solutions(name)
    scores = _scores(problem, groups, sources) if scoring else None

    output_validator = home / "package" / "output_validator.py"
    yield from places.settings_files(Package(contest, output_validator.is_file(), scores))
    yield "LICENSE", (files(__package__) / "LICENSE.txt").read_text("utf-8")
    if format != "2025-09":
        yield ".timelimit", f"{contest.sets[-1].seconds:g}\n"
    if format == "domjudge":
        yield places.statement, statement_html(name, scoring=False)
    else:
        yield places.statement, statement_latex(name, scoring=scoring)
    yield places.input_validator, validators.input_validator(contest)
    if places.answer_validator:
        yield places.answer_validator, validators.answer_validator(contest)
    if output_validator.is_file():
        yield places.output_validator, output_validator.read_text("utf-8")
    yield from _data(groups, scoring)
    full = sum(group.points for group in groups)
    for place, source in sources.items():
        if scores and places.partial_folder and 0 < scores[place] < full:
            place = f"{places.partial_folder}/{Path(place).name}"
        yield f"submissions/{place}", source


def _scores(
    problem: Problem, groups: Sequence[Group], sources: Mapping[str, str]
) -> dict[str, float]:
    """Whether a wrong solution gets past the small set can depend on the seed, so each is run."""
    scored = [group for group in groups if group.points]
    scores = {}
    with Session(problem) as session:
        for place, source in sources.items():
            # A solution that is too slow is only too slow for the last set, so that wait is spared.
            chosen = scored[:-1] if place.startswith("time_limit_exceeded/") else scored
            (path := session.runner.new_folder() / "main.py").write_text(source, "utf-8")
            scores[place] = session.judge(path, groups=chosen, diagnose=False).points
    return scores


def _data(groups: Sequence[Group], scoring: bool) -> Iterator[tuple[str, str]]:
    for order, group in enumerate(groups):
        start = f"secret/{group_name(order, group.name)}{'/' if scoring else '-'}"
        for number, test in enumerate(group.tests, 1):
            stem = f"data/{start if order else 'sample/'}{number}"
            yield f"{stem}.in", test.input.decode()
            yield f"{stem}.ans", test.answer.decode()
