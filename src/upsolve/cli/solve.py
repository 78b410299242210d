"""``upsolve solve``."""

from collections.abc import Iterable
from typing import Any

import click

from upsolve.cli import options
from upsolve.cli.outcomes import outcomes_of, time_limit_option
from upsolve.errors import Unproven
from upsolve.puzzle import DEFAULT_METHOD, Outcome, Puzzle
from upsolve.registry import load_puzzle


@click.command("solve", epilog=options.PUZZLE_NAMES)
@options.puzzle_argument
@options.file_argument
@click.option(
    "--method", default=DEFAULT_METHOD, metavar="M", help="One of those in `upsolve list`."
)
@options.json_flag
@time_limit_option
def command(name: str, file: str, method: str, as_json: bool, time_limit: float) -> None:
    """Answer every case in FILE, or in standard input.

    --json adds each answer's witness, or the reason that it is impossible.

    A case whose optimum is not proven prints UNPROVEN. Its best value and lower bound go
    to standard error, and the exit status is 3.

    \b
    Example:
      upsolve gen committee --cases 3 | upsolve solve committee --json
    """
    puzzle = load_puzzle(name)
    puzzle.method(method)  # a mistyped method must not wait for standard input
    write = _json if as_json else _text
    with outcomes_of(puzzle, file) as outcomes:
        for outcome in outcomes.solve(time_limit, method):
            outcomes.progress.write(write(puzzle, outcomes.reader.case_number, outcome))
            del outcome  # it holds its case, and the next may be as large


def _text(puzzle: Puzzle[Any, Any], number: int, outcome: Outcome) -> Iterable[bytes]:
    if isinstance(outcome, Unproven):
        return [b"Case #%d: UNPROVEN\n" % number]
    return puzzle.write_result(number, outcome)


def _json(puzzle: Puzzle[Any, Any], number: int, outcome: Outcome) -> Iterable[bytes]:
    from upsolve import records  # importing json would cost every plain run a few milliseconds

    if isinstance(outcome, Unproven):
        return [records.unproven_record(puzzle, number, outcome).encode()]
    return [records.result_record(puzzle, number, outcome).encode()]
