"""The arguments and the course of events that ``judge`` and ``stress`` share."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from upsolve.cli import exits, options, streams, transcript
from upsolve.cli.destinations import require_destination
from upsolve.cli.progress import Progress
from upsolve.core.contest import MEMORY_LIMIT_MB
from upsolve.core.files import write_whole
from upsolve.core.wording import printable
from upsolve.judging import Judgement
from upsolve.judging.session import DEFAULT_SHRINK_SECONDS

EPILOG = f"""{options.PUZZLE_NAMES}

PROGRAM is a Python, C, C++, Java or Rust source file, an executable, or -- COMMAND ARG...

This is not a sandbox: the program runs with your rights. It needs a POSIX system."""

_ARGUMENTS = (
    options.puzzle_argument,
    click.argument("program", metavar="PROGRAM", nargs=-1, required=True),
    click.option("--data", metavar="DIR", help="Use the .in files in and below this folder."),
    click.option(
        "--time-limit",
        type=options.seconds,
        metavar="S",
        help="CPU seconds for each file (default: the contest's).",
    ),
    click.option(
        "--memory-limit",
        type=int,
        default=MEMORY_LIMIT_MB,
        metavar="MB",
        help=f"Resident memory (default {MEMORY_LIMIT_MB}).",
    ),
    click.option(
        "--shrink-seconds",
        type=options.seconds,
        default=DEFAULT_SHRINK_SECONDS,
        metavar="S",
        help=f"How long shrinking may take (default {DEFAULT_SHRINK_SECONDS:g}).",
    ),
    click.option(
        "--save",
        type=click.Path(file_okay=False, path_type=Path),
        metavar="DIR",
        help="Write the failing case here, as .in and .ans.",
    ),
    click.option(
        "--report",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE.html",
        help="Write a page that draws the failure.",
    ),
    options.json_flag,
)


def arguments(function: Callable[..., None]) -> Callable[..., None]:
    for add in reversed(_ARGUMENTS):
        function = add(function)
    return function


def conduct(
    examine: Callable[..., Judgement],
    name: str,
    program: tuple[str, ...],
    save: Path | None,
    report: Path | None,
    as_json: bool,
    **choices: Any,
) -> None:
    if report:
        require_destination(report, (".html", ".htm"), sources=program)
    with Progress() as progress:
        judgement = examine(name, program, progress=progress.show, **choices)
    click.echo(json.dumps(judgement.as_json()) if as_json else transcript.write(judgement))
    if save and judgement.counterexample:
        paths = judgement.counterexample.save(save)
        streams.complain("saved " + " and ".join(printable(str(path)) for path in paths))
    if report:
        from upsolve.report import judgement_html  # drawing loads only when it is asked for

        write_whole(report, judgement_html(judgement))
        streams.complain(f"wrote {printable(str(report))}")
    if not judgement.ok:
        sys.exit(exits.REJECTED)
