"""``upsolve judge``."""

from typing import Any

import click

from upsolve import judging
from upsolve.cli import session


@click.command("judge", epilog=session.EPILOG)
@click.argument("words", metavar="[PROBLEM] PROGRAM", nargs=-1, required=True)
@click.option("--watch", is_flag=True, help="Judge again on each save, until Ctrl-C.")
@session.flags_of("judge")
@session.outputs
def command(**arguments: Any) -> None:
    """Judge PROGRAM, and shrink its failure to a tiny case.

    It runs on the problem's tests, under the problem's limits.

    \b
    Examples:
      upsolve judge main.cpp --watch
      upsolve judge committee mine.cpp
      upsolve judge path/to/tests mine.py --reference brute.py
      upsolve judge gardener --save failures -- node mine.js
    """
    session.run_command(judging.judge, **arguments)
