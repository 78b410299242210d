"""``upsolve judge``."""

from typing import Any

import click

from upsolve import judging
from upsolve.cli import hearing


@click.command("judge", epilog=hearing.EPILOG)
@hearing.arguments
def command(**arguments: Any) -> None:
    """Judge PROGRAM, and shrink its failure to a tiny case.

    It runs on the built-in sample, small and large sets, under the contest's limits.

    \b
    Examples:
      upsolve judge committee mine.cpp
      upsolve judge gardener --save failures -- node mine.js
    """
    hearing.conduct(judging.judge, **arguments)
