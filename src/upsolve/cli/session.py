"""The arguments and the course of events that ``judge`` and ``stress`` share."""

import json
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from upsolve.cli import exits, options, streams, transcript
from upsolve.cli.destinations import require_destination, require_writable
from upsolve.cli.progress import Progress
from upsolve.core.files import write_whole
from upsolve.core.registry import PUZZLES
from upsolve.core.wording import printable
from upsolve.judging import Judgement, Options

EPILOG = f"""PROBLEM is one of {", ".join(PUZZLES)}. Or it is a folder or zip that holds a problem
package, a problem of Google's archive, or .in files beside .ans or .out files.

PROGRAM is a source file (see `upsolve languages`) or an executable, which runs in a private folder.
Or it is -- COMMAND ARG..., which runs here, as typed.

This is not a sandbox: your program runs with your rights. It needs a POSIX system."""

_Command = Callable[..., None]
_TYPES = {"seed": int, "memory_limit": int, "tolerance": float}
_TYPES |= dict.fromkeys(("seconds", "time_limit", "shrink_seconds"), options.seconds)  # type: ignore[arg-type]


def flags_of(command: str) -> Callable[[_Command], _Command]:
    """A flag for each field of ``Options`` that serves this command. One left out gives None."""

    def add_flags(function: _Command) -> _Command:
        for field in reversed(fields(Options)):
            if command in field.metadata.get("for", ()):
                flag = f"--{field.name.replace('_', '-')}"
                if metavar := field.metadata["metavar"]:
                    kind = {"metavar": metavar, "type": _TYPES.get(field.name, str)}
                else:
                    flag, kind = flag + f"/--no-{flag[2:]}" * bool(field.default), {"is_flag": True}
                function = click.option(flag, default=None, help=field.metadata["help"], **kind)(
                    function
                )
        return function

    return add_flags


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
    name: str | None,
    program: tuple[str, ...],
    save: Path | None,
    report: Path | None,
    as_json: bool,
    **choices: Any,
) -> None:
    if report:
        require_destination(report, (".html", ".htm"), sources=program)
    if save:
        require_writable(save, save)
    given = {key: value for key, value in choices.items() if value is not None}
    is_file = len(program) == 1 and not follows_dashes(program)
    with Progress() as progress:
        judgement = examine(
            name,
            program[0] if is_file else program,
            progress=lambda step: progress.show(transcript.status(step)),
            **given,
        )
    click.echo(json.dumps(judgement.as_json()) if as_json else transcript.write(judgement))
    if save and judgement.counterexample:
        paths = " and ".join(printable(str(path)) for path in judgement.counterexample.save(save))
        whole = ", and the whole file beside them" if judgement.counterexample.original else ""
        streams.complain(f"saved {paths}{whole}")
        if kept := [f"--{key}" for key in ("tolerance", "checker") if key in given]:
            streams.complain(f"to judge on that folder, give the same {' and '.join(kept)}")
    if report:
        from upsolve.report import judgement_html  # drawing loads only when it is asked for

        write_whole(report, judgement_html(judgement))
        streams.complain(f"wrote {printable(str(report))}")
    if not judgement.ok:
        sys.exit(exits.REJECTED)
