"""The arguments and the course of events that the commands which open a problem share."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import Field, fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from upsolve.cli import exits, options, streams, transcript
from upsolve.cli.destinations import require_destination, require_writable
from upsolve.cli.progress import Progress
from upsolve.core.registry import PUZZLES
from upsolve.core.wording import printable
from upsolve.judging import Judgement, Options, Session
from upsolve.judging.options import NUMBERS, flag_name
from upsolve.judging.session import Unchecked
from upsolve.problems.opening import started_puzzle

if TYPE_CHECKING:
    from upsolve.problems.folders.problem import FolderProblem

EPILOG = f"""PROBLEM is the program's own folder, unless it is given: one of {", ".join(PUZZLES)},
or a folder or zip that holds tests or a package. A folder's upsolve.toml sets these options, and
its reference.* or brute.*, gen.*, validator.*, checker.* and interactor.* are found by name.

PROGRAM is a source file (see `upsolve languages`) or an executable, which runs in a private folder.
Or it is -- COMMAND ARG..., which runs here, as typed.

This is not a sandbox: your program runs with your rights. It needs a POSIX system."""

_Command = Callable[..., None]


def flags_of(command: str) -> Callable[[_Command], _Command]:
    """A flag for each field of ``Options`` that serves this command. One left out gives None."""

    def add_flags(function: _Command) -> _Command:
        for field in reversed(fields(Options)):
            if command in field.metadata.get("for", ()):
                function = _flag(field)(function)
        return function

    return add_flags


def _flag(field: Field[Any]) -> Callable[[_Command], _Command]:
    name, metavar = flag_name(field), field.metadata["metavar"]
    flag, kind = f"--{name}", NUMBERS.get(field.name, str)
    traits: dict[str, Any] = {"metavar": metavar, "type": kind}
    if not metavar:
        flag += f"/--no-{name}" if field.name != "unconfined" else ""
        traits = {"is_flag": True}
    elif kind is float and metavar == "S":
        traits["type"] = options.seconds
    elif field.default == () and field.name != "flags":
        traits |= {"multiple": True, "callback": lambda _, __, values: values or None}
    return click.option(flag, field.name, default=None, help=field.metadata["help"], **traits)


def typed(choices: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's ``flags_of`` that the user has given."""
    return {key: value for key, value in choices.items() if value is not None}


def puzzle_named(name: str, choices: dict[str, Any]) -> str | None:
    """The puzzle of this name, or of this folder from ``start``. It has no use for given tools."""
    puzzle = name if name in PUZZLES else started_puzzle(Path(name))
    if puzzle and typed(choices):
        streams.complain(f"{puzzle} has its own tools, so those that you gave are not used")
    return puzzle


@contextmanager
def open_folder(name: str, choices: dict[str, Any]) -> Iterator["FolderProblem"]:
    """A problem that is no puzzle, with its tools tried out. Its notes are printed afterwards."""
    from upsolve.problems.folders.problem import FolderProblem  # A puzzle does without it.

    with Session(name, Options.of(**typed(choices))) as opened:
        assert isinstance(opened.problem, FolderProblem)
        opened.problem.prepare()
        yield opened.problem
        for note in opened.notes:
            streams.complain(printable(note))


def outputs(function: _Command) -> _Command:
    function = options.json_flag(function)
    function = click.option(
        "--report",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE.html",
        help="Write a page that draws the failure.",
    )(function)
    return click.option(
        "--save",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Write the failing case here, as .in and .ans.",
    )(function)


def follows_dashes(words: tuple[str, ...]) -> bool:
    """Whether the words are all that stands after a --, which click has dropped."""
    return "--" in sys.argv and tuple(sys.argv[sys.argv.index("--") + 1 :]) == words


def run_command(
    examine: Callable[..., Judgement],
    words: tuple[str, ...],
    save: Path | None,
    report: Path | None,
    as_json: bool,
    watch: bool = False,
    **choices: Any,
) -> None:
    """``words`` are ``[PROBLEM] PROGRAM``. A command can go without a problem only after a --."""
    is_alone = len(words) == 1 or follows_dashes(words)
    name, command = (None, words) if is_alone else (words[0], words[1:])
    program = command[0] if len(command) == 1 and not follows_dashes(command) else command
    if report:
        require_destination(report, (".html", ".htm"), sources=command)
    if save:
        require_writable(save, save)
    given = typed(choices)
    once = partial(_run_once, partial(examine, name, program), given, save, report, as_json)
    if watch:
        from upsolve.cli import watching

        watching.watch(once, partial(watching.files, name, command, Options.of(**given), save))
    elif not once():
        sys.exit(exits.REJECTED)


def _run_once(
    examine: Callable[..., Judgement],
    given: dict[str, Any],
    save: Path | None,
    report: Path | None,
    as_json: bool,
) -> bool:
    try:
        with Progress() as progress:
            judgement = examine(
                progress=lambda step: progress.show(transcript.status(step)), **given
            )
    except Unchecked as error:
        sets = error.judgement.as_json()["sets"]
        click.echo(json.dumps({"sets": sets}) if as_json else transcript.tests(error.judgement))
        raise
    click.echo(json.dumps(judgement.as_json()) if as_json else transcript.write(judgement))
    if save and judgement.counterexample:
        paths = " and ".join(printable(str(path)) for path in judgement.counterexample.save(save))
        whole = ", and the whole file beside them" if judgement.counterexample.original else ""
        streams.complain(f"saved {paths}{whole}")
        if kept := [f"--{key}" for key in ("tolerance", "checker") if key in given]:
            streams.complain(f"to judge on that folder, give the same {' and '.join(kept)}")
    if report:
        from upsolve.report import write_report  # Drawing loads only when it is asked for.

        beside = write_report(judgement, report)
        more = f", and its large files in {beside}" if beside else ""
        streams.complain(printable(f"wrote {report}{more}"))
    return judgement.ok
