"""``upsolve judge``."""

from typing import Any

import click

from upsolve import judging
from upsolve.cli import session


@click.command("judge", epilog=session.EPILOG)
@click.argument("name", metavar="PROBLEM")
@click.argument("program", metavar="PROGRAM", nargs=-1, required=True)
@session.flags_of("judge")
@session.outputs
def command(**arguments: Any) -> None:
    """Judge PROGRAM, and shrink its failure to a tiny case.

    It runs on the problem's tests, under the problem's limits.

    \b
    Examples:
      upsolve judge committee mine.cpp
      upsolve judge path/to/tests mine.py --reference brute.py
      upsolve judge gardener --save failures -- node mine.js
    """
    session.run_command(judging.judge, **arguments)
