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
from upsolve.core.registry import PUZZLES
from upsolve.core.wording import printable
from upsolve.judging import Judgement
from upsolve.judging.options import DEFAULT_SHRINK_SECONDS

EPILOG = f"""PROBLEM is one of {", ".join(PUZZLES)}. Or it is a folder or zip that holds a problem
package, a problem of Google's archive, or .in files beside .ans or .out files.

PROGRAM is a source file (see `upsolve languages`), an executable, or -- COMMAND ARG...

This is not a sandbox: programs run with your rights. It needs a POSIX system."""

_OPTIONS = (
    click.option("--data", metavar="DIR", help="Use the .in files in and below this folder."),
    click.option(
        "--time-limit",
        type=options.seconds,
        metavar="S",
        help="CPU seconds for each file (default: the problem's).",
    ),
    click.option(
        "--memory-limit",
        type=int,
        metavar="MB",
        help=f"Resident memory (default: the problem's, or {MEMORY_LIMIT_MB}).",
    ),
    click.option("--language", metavar="L", help="The program's language, if its name hides it."),
    click.option("--flags", metavar='"..."', help="Options for the program's compiler."),
    click.option("--input-file", metavar="NAME", help="A file that the program reads from."),
    click.option("--output-file", metavar="NAME", help="A file that the program writes to."),
    click.option("--sanitize", is_flag=True, help="Build C and C++ with the sanitizers."),
    click.option("--reference", metavar="PROGRAM", help="A right solution, to answer new inputs."),
    click.option("--validator", metavar="PROGRAM", help="Reads an input; exits 0 or 42 if valid."),
    click.option(
        "--checker", metavar="PROGRAM", help="Gets INPUT OUTPUT ANSWER, and exits 0 if it is right."
    ),
    click.option(
        "--tolerance", type=float, metavar="EPS", help="The error allowed in real numbers."
    ),
    click.option(
        "--shrink-seconds",
        type=options.seconds,
        default=DEFAULT_SHRINK_SECONDS,
        metavar="S",
        help=f"How long shrinking may take (default {DEFAULT_SHRINK_SECONDS:g}).",
    ),
    click.option("--shrink/--no-shrink", default=True, help="Or show the whole failing test."),
    click.option("--early/--no-early", default=True, help="Or wait out every time limit in full."),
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


def shared_options(function: Callable[..., None]) -> Callable[..., None]:
    for add in reversed(_OPTIONS):
        function = add(function)
    return function


def conduct(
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
    with Progress() as progress:
        given = {key: value for key, value in choices.items() if value is not None}
        judgement = examine(name, program, progress=progress.show, **given)
    click.echo(json.dumps(judgement.as_json()) if as_json else transcript.write(judgement))
    if save and judgement.counterexample:
        paths = judgement.counterexample.save(save)
        streams.complain("saved " + " and ".join(printable(str(path)) for path in paths))
        if kept := [f"--{key}" for key in ("tolerance", "checker") if key in given]:
            streams.complain(f"to judge on that folder, give the same {' and '.join(kept)}")
    if report:
        from upsolve.report import judgement_html  # drawing loads only when it is asked for

        write_whole(report, judgement_html(judgement))
        streams.complain(f"wrote {printable(str(report))}")
    if not judgement.ok:
        sys.exit(exits.REJECTED)
