"""``upsolve start``."""

import shlex
from contextlib import suppress
from pathlib import Path

import click

from upsolve.cli import options
from upsolve.core.errors import InputError
from upsolve.core.wording import printable, series
from upsolve.running.languages.table import language_named


@click.command("start", epilog=options.PUZZLE_NAMES)
@options.puzzle_argument
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), required=False)
@click.option(
    "--language",
    default="python",
    metavar="python|cpp|java",
    help="The starter's language (default python).",
)
@click.option("--mistake", metavar="NAME", help="Start from this wrong solution, to debug it.")
def command(name: str, folder: Path | None, language: str, mistake: str | None) -> None:
    """Make a folder with the statement, the sample and a starter.

    The starter reads the input and prints in the right format, and leaves the solving to you. DIR
    is the puzzle's name by default. No file is ever overwritten.

    \b
    Examples:
      upsolve start showdown
      upsolve start gardener ada/gardener --language cpp
    """
    from upsolve.report import start  # `upsolve --help` loads this module, and draws nothing

    with suppress(InputError):  # `start` refuses an unknown name, and lists those that it has.
        language = language_named(language).key
    if mistake and language != "python":
        raise InputError(
            "the wrong solutions are in Python, so --mistake takes no other --language"
        )
    written = start(name, folder or name, language=language, mistake=mistake)
    program = next(iter(written))
    place = printable(str(program.parent))
    if new := [path.name for path in written if written[path]]:
        click.echo(f"Wrote {series(new)} in {place}")
    if old := [path.name for path in written if not written[path]]:
        click.echo(f"Kept your {series(old)} in {place}")
    # A path that starts with a dash would be taken for an option.
    argument = f"./{program}" if str(program).startswith("-") else str(program)
    task = "find the mistake" if mistake else "fill in solve()"
    click.echo(f"\nRead the statement, {task} in {program.name}, and then type:")
    click.echo(f"  {printable(shlex.join(['upsolve', 'judge', name, argument]))}")
