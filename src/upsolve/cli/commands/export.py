"""``upsolve export``."""

import re
from pathlib import Path

import click

from upsolve.cli import options, streams
from upsolve.cli.progress import Progress
from upsolve.core.wording import printable, quote
from upsolve.export import FORMATS, export


@click.command("export", epilog=options.PUZZLE_NAMES)
@options.puzzle_argument
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--format",
    type=click.Choice(FORMATS),
    default=FORMATS[0],
    help=f"The package format's version (default {FORMATS[0]}).",
)
def command(name: str, folder: Path, format: str) -> None:
    """Write a problem package for a contest system.

    DIR must be new or empty. It gets a statement, tests, validators, and accepted and wrong
    solutions. Kattis's verifyproblem takes the legacy format, and BAPCtools takes 2025-09.

    \b
    Example:
      upsolve export gardener packages/gardener --format 2025-09
    """
    with Progress(lambda: "exporting"):
        export(name, folder, format=format)
    click.echo(f"wrote the {format} package of {name} to {printable(str(folder))}")
    if not re.fullmatch("[a-z0-9]+", short_name := folder.resolve().name):
        streams.complain(f"warning: contest tools want a name of a-z and 0-9: {quote(short_name)}")
