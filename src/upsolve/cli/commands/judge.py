"""``upsolve judge``."""

from typing import Any

import click

from upsolve import judging
from upsolve.cli import session


@click.command("judge", epilog=session.EPILOG)
@session.arguments
def command(**arguments: Any) -> None:
    """Judge PROGRAM, and shrink its failure to a tiny case.

    It runs on the built-in sample, small and large sets, under the contest's limits.

    \b
    Examples:
      upsolve judge committee mine.cpp
      upsolve judge gardener --save failures -- node mine.js
    """
    session.conduct(judging.judge, **arguments)
