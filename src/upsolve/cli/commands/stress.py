"""``upsolve stress``."""

from typing import Any

import click

from upsolve import judging
from upsolve.cli import options, session
from upsolve.judging.stress import DEFAULT_SECONDS


@click.command("stress", epilog=session.EPILOG)
@click.option(
    "--seconds",
    type=options.seconds,
    default=DEFAULT_SECONDS,
    metavar="S",
    help=f"How long to go on starting runs (default {DEFAULT_SECONDS:g}).",
)
@click.option("--seed", type=int, metavar="S", help="Repeat an earlier test (default: a new seed).")
@options.set_option("large", "The set whose limits the cases keep to")
@session.arguments
def command(set_name: str, **arguments: Any) -> None:
    """Run PROGRAM on random cases until one fails, and shrink it.

    It uses up to 8 cores, and prints the seed. The files of --data, if any, are run first.

    \b
    Example:
      upsolve stress factory mine.py --seconds 30
    """
    session.conduct(judging.stress, set=set_name, **arguments)
