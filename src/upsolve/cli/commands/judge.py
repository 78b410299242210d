"""``upsolve judge``."""

from typing import Any

import click

from upsolve import judging
from upsolve.cli import session


@click.command("judge", epilog=session.EPILOG)
@click.argument("name", metavar="PROBLEM")
@click.argument("program", metavar="PROGRAM", nargs=-1, required=True)
@click.option("--seed", type=int, metavar="S", help="Use the secret tests of `export --seed S`.")
@session.shared_options
def command(**arguments: Any) -> None:
    """Judge PROGRAM, and shrink its failure to a tiny case.

    It runs on the built-in sample, small and large sets, under the contest's limits.

    \b
    Examples:
      upsolve judge committee mine.cpp
      upsolve judge gardener --save failures -- node mine.js
    """
    session.conduct(judging.judge, **arguments)
