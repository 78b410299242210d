"""``upsolve stress``."""

import sys
from typing import Any

import click

from upsolve import judging
from upsolve.cli import options, session
from upsolve.judging.stress import DEFAULT_SECONDS


@click.command("stress", epilog=session.EPILOG)
@click.argument("words", metavar="[PROBLEM] PROGRAM", nargs=-1, required=True)
@click.option(
    "--seconds",
    type=options.seconds,
    default=DEFAULT_SECONDS,
    metavar="S",
    help=f"How long to go on starting runs (default {DEFAULT_SECONDS:g}).",
)
@click.option("--seed", type=int, metavar="S", help="Repeat an earlier test (default: a new seed).")
@options.set_option("large", "The set whose limits the cases keep to")
@click.option("--gen", metavar="PROGRAM", help="A generator. Its last argument is the seed.")
@session.shared_options
def command(words: tuple[str, ...], set_name: str, **arguments: Any) -> None:
    """Run PROGRAM on random cases until one fails, and shrink it.

    It uses up to 8 cores, and prints the seed. The files of --data, if any, are run first.

    \b
    Example:
      upsolve stress factory mine.py --seconds 30
    """
    loose = (
        arguments["gen"]
        and arguments["reference"]
        and (len(words) == 1 or _all_after_dashes(words))
    )
    name, program = (None, words) if loose else (words[0], words[1:])
    if not program:
        raise click.UsageError("give a PROBLEM and a PROGRAM, or else both --gen and --reference")
    session.conduct(judging.stress, name, program, set=set_name, **arguments)


def _all_after_dashes(words: tuple[str, ...]) -> bool:
    """Whether the words are one command. Click drops the -- that shows it."""
    return "--" in sys.argv and tuple(sys.argv[sys.argv.index("--") + 1 :]) == words
