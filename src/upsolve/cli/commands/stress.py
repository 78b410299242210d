"""``upsolve stress``."""

from typing import Any

import click

from upsolve import judging
from upsolve.cli import session


@click.command("stress", epilog=session.EPILOG)
@click.argument("words", metavar="[PROBLEM] PROGRAM", nargs=-1, required=True)
@session.flags_of("stress")
@session.outputs
def command(**arguments: Any) -> None:
    """Run PROGRAM on random cases until one fails, and shrink it.

    Without --gen, the cases follow the format that is learnt from the statement and the samples.
    It uses up to 8 cores, and prints the seed. The files of --data, if any, are run first.

    \b
    Examples:
      upsolve stress main.cpp --reference accepted.cpp
      upsolve stress factory mine.py --seconds 30
    """
    session.run_command(judging.stress, **arguments)
