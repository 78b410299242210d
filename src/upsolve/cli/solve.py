"""``upsolve solve``."""

from collections.abc import Iterable
from typing import Any

import click

from upsolve.cli import options
from upsolve.cli.progress import Progress
from upsolve.errors import InputError, Unproven
from upsolve.puzzle import DEFAULT_METHOD, DEFAULT_TIME_LIMIT, Puzzle, Result
from upsolve.reader import Reader
from upsolve.registry import load_puzzle


@click.command("solve", epilog=options.PUZZLE_NAMES)
@options.puzzle_argument
@options.file_argument
@click.option(
    "--method", default=DEFAULT_METHOD, metavar="M", help="One of those in `upsolve list`."
)
@options.json_flag
@click.option(
    "--time-limit",
    type=options.seconds,
    default=DEFAULT_TIME_LIMIT,
    metavar="S",
    help=f"Seconds for each case that needs a search (default {DEFAULT_TIME_LIMIT:g}).",
)
def command(name: str, file: str, method: str, as_json: bool, time_limit: float) -> None:
    """Answer every case in FILE, or in standard input.

    --json adds each answer's witness, or the reason that it is impossible.

    A case whose optimum is not proven in time prints UNPROVEN. Its best value and lower bound go
    to standard error, and the exit status is 3.

    \b
    Example:
      upsolve solve committee examples/committee.in --json
    """
    puzzle = load_puzzle(name)
    puzzle.method(method)  # a mistyped method must not wait for standard input
    all_proven = True

    def status() -> str:
        typing = stream.isatty()
        return "" if typing else f"solving case {reader.case_number} of {reader.case_count}"

    with options.open_input(file) as (stream, source), Progress(status) as progress:
        reader = Reader(stream, source, lambda warning: progress.complain(f"warning: {warning}"))
        for number, case in enumerate(reader.cases(puzzle.header, puzzle.read_case), 1):
            try:
                outcome = _solve(puzzle, case, method, time_limit)
                progress.write((_json if as_json else _text)(puzzle, number, outcome))
            except InputError as error:
                raise reader.locate(error) from None
            if isinstance(outcome, Unproven):
                progress.complain(str(reader.locate(InputError(str(outcome)))))
                all_proven = False
            del case, outcome  # or two large cases would be in memory at once
    if not all_proven:
        raise click.exceptions.Exit(options.Exit.UNPROVEN)


def _solve(puzzle: Puzzle[Any, Any], case: Any, method: str, seconds: float) -> Result | Unproven:
    try:
        result: Result = puzzle.solve(case, method, seconds)
    except Unproven as unproven:
        return unproven
    return result


def _text(puzzle: Puzzle[Any, Any], number: int, outcome: Result | Unproven) -> Iterable[bytes]:
    if isinstance(outcome, Unproven):
        return [b"Case #%d: UNPROVEN\n" % number]
    return puzzle.write_result(number, outcome)


def _json(puzzle: Puzzle[Any, Any], number: int, outcome: Result | Unproven) -> Iterable[bytes]:
    from upsolve import records  # importing json would cost every plain run a few milliseconds

    if isinstance(outcome, Unproven):
        return [records.unproven_record(puzzle, number, outcome).encode()]
    return [records.result_record(puzzle, number, outcome).encode()]
