"""``upsolve solve``."""

import click

from upsolve.cli import options
from upsolve.cli.answers import print_answers
from upsolve.core.puzzle import DEFAULT_METHOD


@click.command("solve", epilog=options.PUZZLE_NAMES)
@options.puzzle_argument
@options.file_argument
@click.option(
    "--method", default=DEFAULT_METHOD, metavar="M", help="One of those in `upsolve list`."
)
@options.json_flag
@options.time_limit_option
def command(name: str, file: str, method: str, as_json: bool, time_limit: float) -> None:
    """Answer every case in FILE, or in standard input.

    --json adds each answer's witness, or the reason that it is impossible.

    A case whose optimum is not proven prints UNPROVEN. Its best value and lower bound go
    to standard error, and the exit status is 3.

    \b
    Example:
      upsolve gen committee --cases 3 | upsolve solve committee --json
    """
    print_answers(name, file, method, as_json, time_limit)
