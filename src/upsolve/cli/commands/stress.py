"""``upsolve stress``."""

from typing import Any

import click

from upsolve import judging
from upsolve.cli import session


@click.command("stress", epilog=session.EPILOG)
@click.argument("words", metavar="[PROBLEM] PROGRAM", nargs=-1, required=True)
@session.flags_of("stress")
@session.outputs
def command(words: tuple[str, ...], **arguments: Any) -> None:
    """Run PROGRAM on random cases until one fails, and shrink it.

    It uses up to 8 cores, and prints the seed. The files of --data, if any, are run first.

    \b
    Example:
      upsolve stress factory mine.py --seconds 30
    """
    loose = (
        arguments["gen"]
        and arguments["reference"]
        and (len(words) == 1 or session.follows_dashes(words))
    )
    name, program = (None, words) if loose else (words[0], words[1:])
    if not program:
        raise click.UsageError("give a PROBLEM and a PROGRAM, or else both --gen and --reference")
    session.run_command(judging.stress, name, program, **arguments)
