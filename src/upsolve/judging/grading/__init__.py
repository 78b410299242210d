"""Grading a class: every student's program on every problem, on all cores."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, product
from pathlib import Path
from typing import Any

from upsolve import PUZZLES
from upsolve.core.errors import InputError, UpsolveError
from upsolve.core.notes import Note, Severity, Stage, Topic
from upsolve.core.wording import plural, printable, series, some
from upsolve.judging.grading import matching
from upsolve.judging.grading.handins import HandIn
from upsolve.judging.grading.records import SharedTexts
from upsolve.judging.grading.roster import read_roster
from upsolve.judging.grading.scoreboard import AMBIGUOUS, ERROR, MISSING, Cell, Row, Scoreboard
from upsolve.judging.options import Options
from upsolve.judging.session import Session
from upsolve.problems.opening import ProblemName
from upsolve.running.languages import cache
from upsolve.running.runs import Sandbox
from upsolve.running.system.runner import Runner, confinement_obstacle

# Tests that are as few and as short as this are no better than samples, whatever they are called.
_MOST_SAMPLES = 5
_MOST_SAMPLE_BYTES = 1000
_SAMPLE = re.compile(r"(?i)(?<![a-z])(?:sample|example)s?(?![a-z])")
_NO_SECRET_TESTS = (
    "It gets no secret tests. They need a problem without points, a reference, and a generator, "
    "a validator or a format.txt with no unread rule. `upsolve format -o` drafts that file."
)


def grade(
    problems: ProblemName | Sequence[ProblemName], folder: str | os.PathLike[str], **options: Any
) -> Scoreboard:
    """Judge every student in a folder or zip, as Moodle, Canvas or GitHub Classroom gives it.

    ``folder/STUDENT/PROBLEM.EXT`` and ``folder/STUDENT/PROBLEM/main.EXT`` will do too.
    Every set runs at its full limit. With ``shrink=True``, each failure gets its shrunk case. A
    problem that states no points is worth 1. The keywords are the fields of ``Options``.
    """
    from upsolve.judging.workers import in_parallel  # `judge` need not wait for multiprocessing.

    chosen = Options.of(**{"shrink": False, **options, "early": False})
    if not chosen.unconfined and (obstacle := confinement_obstacle()):
        raise InputError(
            f"the students' programs cannot be confined here, since {obstacle}; "
            "to run them with your own rights, give --unconfined"
        )
    given = [problems] if isinstance(problems, str | os.PathLike) else list(problems)
    named, shown = _by_short_name(given), Path(folder)
    places = [Path(problem).resolve() for problem in given if problem not in PUZZLES]
    hidden = (*places, shown.resolve(), cache.folder().absolute())
    sandbox = None if chosen.unconfined else Sandbox(hidden=tuple(map(str, hidden)))
    with ExitStack() as stack:
        runner = stack.enter_context(Runner())
        root = _open_class(shown, places, runner)
        students, notes = read_roster(root, shown, named, places)
        copies = [HandIn(student, runner.new_folder(), root, shown) for student in students]
        for student, work in zip(students, copies, strict=True):
            if work.refused:
                text = f"Left out of {student.name}'s work: {_refusals(work)}."
                notes.append(Note(Topic.FILES, printable(text), Severity.WARNING))
        sessions: dict[str, Session] = {}
        for name, problem in named.items():
            chosen.tell(Stage.PREPARING, name)
            session = stack.enter_context(Session(problem, replace(chosen, progress=None)))
            sessions[name] = _prepared(session)
        texts = SharedTexts(runner.new_folder())
        jobs = list(product(range(len(copies)), sessions))
        rows = [Row(student.name, {}, student.late) for student in students]
        with in_parallel(
            lambda job: texts.packed(_cell(copies[job[0]], job[1], sessions, sandbox)), jobs
        ) as graded:
            for done, (row, name) in enumerate(jobs):
                chosen.tell(Stage.GRADING, done=done, total=len(jobs))
                rows[row].cells[name] = texts.unpacked(next(graded))
        told = {name: [*_problem_notes(session)] for name, session in sessions.items()}
        for note in dict.fromkeys(chain(*told.values())):
            names = [name for name in told if note in told[name]]
            which = "each problem" if len(names) == len(told) > 1 else series(names)
            notes.append(Note(note.topic, printable(f"{which}: {note}"), note.severity))
        return Scoreboard(
            problems={name: _most_points(session) for name, session in sessions.items()},
            rows=tuple(rows),
            notes=tuple(notes),
            time_limits={name: _time_limits(session) for name, session in sessions.items()},
        )


def _by_short_name(problems: Sequence[ProblemName]) -> dict[str, ProblemName]:
    """A folder goes by its last part, and a zip by its stem."""
    if not problems:
        raise InputError("there is no problem to grade")
    named: dict[str, ProblemName] = {}
    for problem in problems:
        path = Path(os.path.abspath(problem))
        name = path.stem if path.is_file() else path.name
        if matching.key(name) in map(matching.key, named):
            raise InputError(f"two of the problems are called {printable(name)}")
        named[name] = problem
    return named


def _open_class(path: Path, problems: Sequence[Path], runner: Runner) -> Path:
    """The folder that holds the class, which is a private one for a zip."""
    if path.is_file():
        from upsolve.problems.packages.zips import unpack  # `judge` need not load zipfile.

        unpack(path, folder := runner.new_folder())
        return folder
    if not path.is_dir():
        raise InputError(f"{printable(str(path))} is not a folder or a zip")
    if any(map(path.resolve().is_relative_to, problems)):
        raise InputError(
            f"{printable(str(path))} lies in a problem's folder, where a student's files could "
            "pass for tests or tools; move the class out of it"
        )
    return path


def _prepared(session: Session) -> Session:
    """Make the tests and their checker before the workers are forked, so that they share them."""
    session.require_answers()
    session.settle_time_limit()
    tests = [test for group in session.groups for test in group.tests]
    for test in tests:
        _ = test.input, test.answer
    if not tests[0].is_interactive:
        tests[0].check(tests[0].answer)
    return session


def _is_scored(session: Session) -> bool:
    return bool(session.problem.scoring or any(group.points for group in session.groups))


def _most_points(session: Session) -> float:
    """It is 0 for a scored problem whose points have no bound."""
    return sum(group.points for group in session.groups) if _is_scored(session) else 1


def _time_limits(session: Session) -> dict[str, float]:
    return {group.name: session.options.limits(group.limits).seconds for group in session.groups}


def _shared_notes(session: Session) -> list[Note]:
    """The notes that every judgement on this problem carries."""
    problem, options = session.problem, session.options
    assumed = problem.assumed_limits(options.time_limit is None, options.memory_limit is None)
    return [*assumed, *session.notes]


def _problem_notes(session: Session) -> Iterator[Note]:
    sets: dict[float, list[str]] = {}
    for name, seconds in _time_limits(session).items():
        sets.setdefault(seconds, []).append(name)
    limits = (
        f"{seconds:g} s" + (f" on {some(names, len(names))}" if len(sets) > 1 else "")
        for seconds, names in sets.items()
    )
    yield Note(Topic.LIMITS, f"The time limit is {'; '.join(limits)}.")
    yield from _shared_notes(session)
    if session.options.seed is not None:
        if session.problem.has_secret_tests:
            return
        yield Note(Topic.PROBLEM, _NO_SECRET_TESTS, Severity.WARNING)
    tests = [(group, test) for group in session.groups for test in group.tests]
    if all(_SAMPLE.search(f"{group.name} {os.path.basename(t.name)}") for group, t in tests):
        graded_on = "samples"
    elif session.problem.name not in PUZZLES and len(tests) <= _MOST_SAMPLES:
        if any(len(test.input) > _MOST_SAMPLE_BYTES for _, test in tests):
            return
        graded_on = f"{plural(len(tests), 'short test')}, no more than a statement's samples"
    else:
        return
    text = f"It is graded only on {graded_on}, so a wrong program may get full marks."
    yield Note(Topic.PROBLEM, f"{text} Add tests, or secret ones with --seed.", Severity.WARNING)


def _cell(work: HandIn, name: str, sessions: dict[str, Session], sandbox: Sandbox | None) -> Cell:
    session = sessions[name]
    try:
        found = matching.match(work.files, name, sessions)
        if len(found.programs) != 1:
            return _not_judged(work, found)
        judgement = session.judge(
            work.files[found.programs[0]],
            diagnose=session.options.shrink,
            strict=True,
            sandbox=sandbox and sandbox.reading(work.folder),
        )
        notes = [*_choice_notes(work, found, judgement.ok), *judgement.notes]
    except (UpsolveError, OSError) as error:  # A missing compiler, say, costs this cell alone.
        return Cell(verdict=ERROR, note=printable(work.as_handed_in(str(error))))
    notes = [Note(n.topic, printable(work.as_handed_in(n)), n.severity) for n in notes]
    example = judgement.counterexample
    judgement = replace(
        judgement,
        seed=None,  # It stays out of what the students may get to see.
        program=work.as_handed_in(judgement.program),
        compiler_errors=work.as_handed_in(judgement.compiler_errors),
        counterexample=example and replace(example, stderr=work.as_handed_in(example.stderr)),
        notes=tuple(notes),
    )
    shared = {printable(note) for note in _shared_notes(session)}
    return Cell(
        verdict=judgement.verdict,
        points=judgement.points if _is_scored(session) else int(judgement.ok),
        notes=tuple(note for note in notes if note not in shared),
        judgement=judgement,
    )


def _not_judged(work: HandIn, found: matching.Match) -> Cell:
    if found.programs:
        return Cell(verdict=AMBIGUOUS, note=f"{_listed(found.programs)} could each be the program")
    if work.refused:
        return Cell(verdict=ERROR, note=printable(_refusals(work)))
    if found.others:
        note = f"no program is named for the problem, but there is {_listed(found.others)}"
        return Cell(verdict=MISSING, note=note)
    return Cell(verdict=MISSING, note="nothing was handed in for the problem")


def _choice_notes(work: HandIn, found: matching.Match, passed: bool) -> Iterator[Note]:
    """Which file was graded, wherever the coach might have expected another."""
    program = _listed(found.programs)
    if not found.is_named:
        yield Note(Topic.FILES, f"{program} was graded, since there is no other program.")
    elif not passed and (rest := matching.unused(work.files, found.programs[0], found.others)):
        text = f"{program} was graded, and not {_listed(rest)}."
        yield Note(Topic.FILES, text, Severity.WARNING)


def _listed(files: Sequence[Path]) -> str:
    return printable(some(files, len(files)))


def _refusals(work: HandIn) -> str:
    return some(work.refused, len(work.refused), most=3)
