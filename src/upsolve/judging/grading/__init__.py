"""Grading a class: every student's program on every problem, on all cores."""

import os
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from upsolve import GRADING_VARIABLE, PUZZLES
from upsolve.core.errors import InputError, UpsolveError
from upsolve.core.wording import printable, series
from upsolve.judging.grading import handins
from upsolve.judging.grading.scoreboard import AMBIGUOUS, ERROR, MISSING, Cell, Row, Scoreboard
from upsolve.judging.judge import chosen_groups, judge_groups
from upsolve.judging.options import DEFAULT_SHRINK_SECONDS, Options
from upsolve.problems.interface import Group, Problem
from upsolve.problems.opening import ProblemName, open_problem
from upsolve.problems.tools import Tools
from upsolve.running.setup import Setup


class _Column(NamedTuple):
    problem: Problem
    groups: Sequence[Group]

    @property
    def points(self) -> float:
        return sum(group.points for group in self.groups)


def grade(
    problems: ProblemName | Sequence[ProblemName],
    folder: str | os.PathLike[str],
    *,
    seed: int | None = None,
    set: str | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    shrink: bool = False,
    shrink_seconds: float = DEFAULT_SHRINK_SECONDS,
    progress: Callable[[str], None] | None = None,
) -> Scoreboard:
    """Judge ``folder/STUDENT/PROBLEM.EXT`` or ``folder/STUDENT/PROBLEM/main.EXT`` for everyone.

    Every set runs at its full limit. With ``shrink``, each failure gets its shrunk case. A problem
    that states no points is worth 1. The programs run with your rights: this is no sandbox.
    """
    from upsolve.judging.workers import in_parallel  # `judge` need not wait for multiprocessing.

    options = Options(
        time_limit=time_limit,
        memory_limit=memory_limit,
        early=False,
        diagnose=shrink,
        shrink_seconds=shrink_seconds,
        seed=seed,
        setup=Setup(environment={GRADING_VARIABLE: "1"}),
    )
    tell = progress or (lambda status: None)
    students = handins.students(Path(folder))
    with ExitStack() as stack:
        columns: dict[str, _Column] = {}
        for given in [problems] if isinstance(problems, str | os.PathLike) else problems:
            problem = stack.enter_context(open_problem(given, Tools(), seed=options.seed))
            name = _short_name(problem.name)
            if handins.plain(name) in map(handins.plain, columns):
                raise InputError(f"two of the problems are called {printable(name)}")
            tell(f"making the tests of {printable(name)}")
            columns[name] = _Column(problem, _made(chosen_groups(problem, set)))
        if not columns:
            raise InputError("there is no problem to grade")
        places = list(product(students, columns))
        cells: dict[Path, dict[str, Cell]] = {student: {} for student in students}
        with in_parallel(lambda at: _cell(*at, columns, options), places) as graded:
            for done, (student, name) in enumerate(places):
                tell(f"graded {done} of {len(places)}")
                cells[student][name] = next(graded)
        return Scoreboard(
            problems={name: column.points or 1 for name, column in columns.items()},
            rows=tuple(Row(unicodedata.normalize("NFC", s.name), cells[s]) for s in students),
            notes=(
                *handins.warnings(Path(folder)),
                *(f"{name}: {note}" for name, c in columns.items() for note in c.problem.notes),
            ),
        )


def _short_name(name: str) -> str:
    """A folder goes by its last part, and a zip by its stem."""
    path = Path(os.path.abspath(name))
    return path.stem if path.is_file() else path.name


def _made(groups: Sequence[Group]) -> Sequence[Group]:
    """Make the tests and their checker before the workers are forked, so that they share them."""
    for test in (test for group in groups for test in group.tests):
        _ = test.input, test.answer
    groups[0].tests[0].check(groups[0].tests[0].answer)
    return groups


def _cell(student: Path, name: str, columns: dict[str, _Column], options: Options) -> Cell:
    column = columns[name]

    def listed(paths: Sequence[Path]) -> str:
        return series(printable(str(path.relative_to(student))) for path in paths)

    try:
        found = handins.programs(student, name)
        if len(found) > 1:
            return Cell(verdict=AMBIGUOUS, note=f"{listed(found)} could each be the program")
        if not found:
            near = handins.near_misses(student, name, [*columns, *PUZZLES])
            note = (
                f"no program is named for the problem, but there is {listed(near)}" if near else ""
            )
            return Cell(verdict=MISSING, note=note)
        judgement = judge_groups(column.problem, column.groups, found[0], options)
    except (UpsolveError, OSError) as error:  # A missing compiler, say, costs this cell alone.
        return Cell(verdict=ERROR, note=printable(str(error)))
    points = judgement.points if column.points else int(judgement.ok)
    # The seed stays out of what the students may get to see.
    return Cell(verdict=judgement.verdict, points=points, judgement=replace(judgement, seed=None))
