"""``upsolve judge``."""

from typing import Any

import click

from upsolve import judging
from upsolve.cli import session


@click.command("judge", epilog=session.EPILOG)
@click.argument("name", metavar="PROBLEM")
@click.argument("program", metavar="PROGRAM", nargs=-1, required=True)
@click.option("--set", metavar="NAME", help="Only this set, such as sample, small or large.")
@click.option("--seed", type=int, metavar="S", help="Use the secret tests of `export --seed S`.")
@session.shared_options
def command(**arguments: Any) -> None:
    """Judge PROGRAM, and shrink its failure to a tiny case.

    It runs on the problem's tests, under the problem's limits.

    \b
    Examples:
      upsolve judge committee mine.cpp
      upsolve judge path/to/tests mine.py --reference brute.py
      upsolve judge gardener --save failures -- node mine.js
    """
    session.conduct(judging.judge, **arguments)
