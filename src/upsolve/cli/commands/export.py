"""``upsolve export``."""

import re
from pathlib import Path
from typing import Any

import click

from upsolve.cli import options, streams
from upsolve.cli.progress import Progress
from upsolve.core.wording import printable, quote
from upsolve.export import FORMATS, export, time_limit_note


@click.command("export", epilog=options.PUZZLE_NAMES)
@options.puzzle_argument
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--format",
    type=options.OneOf("format", FORMATS),
    default=FORMATS[0],
    help=f"The package's format (default {FORMATS[0]}).",
)
@click.option("--zip", is_flag=True, help="Write a zip file, as domjudge always does.")
@click.option("--scoring", is_flag=True, help="Give the small and large sets their points.")
@click.option("--seed", type=int, metavar="S", help="Make secret tests. Keep the number secret.")
def command(name: str, path: Path, **choices: Any) -> None:
    """Write a problem package for a contest system.

    PATH is a new or empty folder, or a new zip file. It gets a statement, tests, validators, and
    accepted and wrong solutions. Kattis's verifyproblem takes the legacy format, and BAPCtools
    takes 2025-09.

    \b
    Examples:
      upsolve export gardener packages/gardener --format 2025-09
      upsolve export committee committee.zip --format domjudge --seed 80417265309
    """
    with Progress(lambda: "exporting"):
        path = export(name, path, **choices)
    click.echo(f"wrote the {choices['format']} package of {name} to {printable(str(path))}")
    if note := time_limit_note(name, choices["format"]):
        click.echo(note)
    if choices["seed"] is None:
        click.echo("Its tests are public: anyone can print them. For secret ones, add --seed.")
    short_name = path.resolve().name if path.is_dir() else path.stem
    if not re.fullmatch("[a-z0-9]+", short_name):
        streams.complain(f"warning: contest tools want a name of a-z and 0-9: {quote(short_name)}")
