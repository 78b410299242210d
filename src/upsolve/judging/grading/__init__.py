"""Grading a class: every student's program on every problem, on all cores."""

import os
import unicodedata
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from upsolve import PUZZLES
from upsolve.core.errors import InputError, UpsolveError
from upsolve.core.notes import Note, Stage
from upsolve.core.wording import printable, series
from upsolve.judging.grading import handins
from upsolve.judging.grading.handins import HandIn
from upsolve.judging.grading.scoreboard import AMBIGUOUS, ERROR, MISSING, Cell, Row, Scoreboard
from upsolve.judging.options import Options
from upsolve.judging.session import Session
from upsolve.problems.opening import ProblemName
from upsolve.running.languages import cache
from upsolve.running.runs import Sandbox
from upsolve.running.system.runner import confinement_obstacle


def grade(
    problems: ProblemName | Sequence[ProblemName], folder: str | os.PathLike[str], **options: Any
) -> Scoreboard:
    """Judge ``folder/STUDENT/PROBLEM.EXT`` or ``folder/STUDENT/PROBLEM/main.EXT`` for everyone.

    Every set runs at its full limit. With ``shrink=True``, each failure gets its shrunk case. A
    problem that states no points is worth 1. The keywords are the fields of ``Options``.
    """
    from upsolve.judging.workers import in_parallel  # `judge` need not wait for multiprocessing.

    chosen = Options(**{"shrink": False, **options, "early": False})
    if not chosen.unconfined and (obstacle := confinement_obstacle()):
        raise InputError(
            f"the students' programs cannot be confined here, since {obstacle}; "
            "to run them with your own rights, give --unconfined"
        )
    students = handins.students(Path(folder))
    given = [problems] if isinstance(problems, str | os.PathLike) else list(problems)
    if not given:
        raise InputError("there is no problem to grade")
    secret = (*(p for p in given if p not in PUZZLES), folder, cache.folder())
    sandbox = None if chosen.unconfined else Sandbox(hidden=tuple(map(os.path.abspath, secret)))
    with ExitStack() as stack:
        sessions: dict[str, Session] = {}
        for problem in given:
            session = stack.enter_context(Session(problem, replace(chosen, progress=None)))
            name = _short_name(session.problem.name)
            if handins.plain(name) in map(handins.plain, sessions):
                raise InputError(f"two of the problems are called {printable(name)}")
            chosen.tell(Stage.PREPARING, name)
            sessions[name] = _prepared(session)
        copies = [handins.copy(student, session.runner.new_folder()) for student in students]
        places = list(product(range(len(copies)), sessions))
        cells: list[dict[str, Cell]] = [{} for _ in copies]
        with in_parallel(
            lambda at: _cell(copies[at[0]], at[1], sessions, sandbox), places
        ) as graded:
            for done, (student, name) in enumerate(places):
                chosen.tell(Stage.GRADING, done=done, total=len(places))
                cells[student][name] = next(graded)
        names = (unicodedata.normalize("NFC", student.name) for student in students)
        return Scoreboard(
            problems={name: _points(session) or 1 for name, session in sessions.items()},
            rows=tuple(map(Row, names, cells)),
            notes=(
                *handins.warnings(Path(folder), copies),
                *(
                    Note(note.topic, f"{name}: {note}", note.severity)
                    for name, session in sessions.items()
                    for note in session.problem.notes
                ),
            ),
        )


def _points(session: Session) -> float:
    return sum(group.points for group in session.groups)


def _short_name(name: str) -> str:
    """A folder goes by its last part, and a zip by its stem."""
    path = Path(os.path.abspath(name))
    return path.stem if path.is_file() else path.name


def _prepared(session: Session) -> Session:
    """Make the tests and their checker before the workers are forked, so that they share them."""
    session.problem.prepare()
    tests = [test for group in session.groups for test in group.tests]
    for test in tests:
        _ = test.input, test.answer
    tests[0].check(tests[0].answer)
    return session


def _cell(work: HandIn, name: str, sessions: dict[str, Session], sandbox: Sandbox | None) -> Cell:
    session = sessions[name]

    def listed(paths: Sequence[Path]) -> str:
        return series(printable(str(path.relative_to(work.copy))) for path in paths)

    try:
        found = handins.programs(work.copy, name)
        if len(found) > 1:
            return Cell(verdict=AMBIGUOUS, note=f"{listed(found)} could each be the program")
        if not found and work.refused:
            return Cell(verdict=ERROR, note="; ".join(work.refused))
        if not found:
            near = handins.near_misses(work.copy, name, [*sessions, *PUZZLES])
            note = (
                f"no program is named for the problem, but there is {listed(near)}" if near else ""
            )
            return Cell(verdict=MISSING, note=note)
        sandbox = sandbox and sandbox.reading(work.copy)
        diagnose = session.options.shrink
        judgement = session.judge(found[0], diagnose=diagnose, strict=True, sandbox=sandbox)
    except (UpsolveError, OSError) as error:  # A missing compiler, say, costs this cell alone.
        return Cell(verdict=ERROR, note=printable(work.as_handed_in(str(error))))
    judgement = replace(
        judgement,
        seed=None,  # It stays out of what the students may get to see.
        program=work.as_handed_in(judgement.program),
        compiler_errors=work.as_handed_in(judgement.compiler_errors),
    )
    points = judgement.points if _points(session) else int(judgement.ok)
    return Cell(verdict=judgement.verdict, points=points, judgement=judgement)
