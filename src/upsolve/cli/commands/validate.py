"""``upsolve validate``."""

import sys

import click

from upsolve import judging
from upsolve.cli import exits, options, streams
from upsolve.core.wording import printable


@click.command("validate", epilog=options.PUZZLE_NAMES)
@options.puzzle_argument
@options.file_argument
@options.set_option("large", "The set whose limits apply")
def command(name: str, file: str, set_name: str) -> None:
    """Hold FILE to the contest's exact format and limits.

    Unlike the other commands, this one is strict: single spaces, LF after every line, and
    nothing else. It names the first line that breaks a rule.

    \b
    Example:
      upsolve gen factory | upsolve validate factory --set small
    """
    with streams.open_input(file) as (stream, source):
        violation = judging.validate(name, stream, set=set_name)
    if violation:
        click.echo(f"{options.green_or_red('invalid', False)}: {printable(source)}, {violation}")
        sys.exit(exits.REJECTED)
    click.echo(
        f"{options.green_or_red('valid', True)}: {printable(source)} fits the {set_name} set"
    )
