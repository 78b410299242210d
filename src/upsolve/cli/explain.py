"""``upsolve explain``."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from upsolve.cli import options
from upsolve.cli.destinations import require_destination
from upsolve.cli.progress import Progress
from upsolve.errors import InputError, Unproven
from upsolve.files import write_whole
from upsolve.puzzle import DEFAULT_TIME_LIMIT, Puzzle, Result
from upsolve.reader import Reader
from upsolve.registry import load_puzzle
from upsolve.wording import plural


@click.command("explain", epilog=options.PUZZLE_NAMES)
@options.puzzle_argument
@options.file_argument
@click.option("--case", type=int, metavar="K", help="Only this case, counting from 1.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write a picture of one case (.svg) or a page of them all (.html).",
)
@click.option(
    "--time-limit",
    type=options.seconds,
    default=DEFAULT_TIME_LIMIT,
    metavar="S",
    help=f"Seconds for each case that needs a search (default {DEFAULT_TIME_LIMIT:g}).",
)
def command(name: str, file: str, case: int | None, output: Path | None, time_limit: float) -> None:
    """Show why each answer is right, in words and pictures.

    Large cases are cropped or summarised, with a note. A case whose optimum is not proven in time
    is shown with its bounds, and the exit status is 3.

    \b
    Examples:
      upsolve explain showdown examples/showdown.in
      upsolve explain gardener examples/gardener.in --case 2 -o maze.svg
    """
    from upsolve.report import cases  # `upsolve --help` loads this module, and draws nothing

    if output:
        sources = ["/dev/stdin" if file == "-" else file]
        require_destination(output, (".svg", ".html", ".htm"), sources)
    picture = output is not None and output.suffix.lower() == ".svg"
    only = 1 if picture and case is None else case
    first = only - 1 if only else 0

    def status() -> str:
        typing = stream.isatty()
        return "" if typing else f"explaining case {reader.case_number} of {reader.case_count}"

    with options.open_input(file) as (stream, source), Progress(status) as progress:
        reader = Reader(stream, source, lambda warning: progress.complain(f"warning: {warning}"))
        outcomes = _Outcomes(load_puzzle(name), reader, progress, only, time_limit)
        if output is None:
            for heading, rest in cases.transcript(outcomes, first):
                bold = options.styled(heading, bold=True) if sys.stdout.isatty() else heading
                progress.write([f"{bold}{rest}\n".encode()])
        elif picture:
            (outcome,) = outcomes
            write_whole(output, cases.svg(outcome))
        else:
            write_whole(output, cases.html(outcomes, source=source, first=first))
    if picture and case is None and reader.case_count > 1:
        options.complain(f"drew case 1 of {reader.case_count}; choose another with --case")
    if not outcomes.all_proven:
        raise click.exceptions.Exit(options.Exit.UNPROVEN)


class _Outcomes:
    """Solves a file's cases one at a time, or ``only`` one. Either way it reads them all."""

    def __init__(
        self,
        puzzle: Puzzle[Any, Any],
        reader: Reader,
        progress: Progress,
        only: int | None,
        seconds: float,
    ) -> None:
        self._puzzle, self._reader, self._progress = puzzle, reader, progress
        self._only, self._seconds = only, seconds
        self.all_proven = True

    def __iter__(self) -> Iterator[Result | Unproven]:
        puzzle, reader, only = self._puzzle, self._reader, self._only
        for case in reader.cases(puzzle.header, puzzle.read_case):
            if only is not None and not 1 <= only <= reader.case_count:
                break
            if only in (None, reader.case_number):
                yield self._solve(case)
        if only is not None and not 1 <= only <= reader.case_count:
            count = plural(reader.case_count, "case")
            raise InputError(f"there is no case {only}: the input has {count}, counting from 1")

    def _solve(self, case: Any) -> Result | Unproven:
        try:
            result: Result = self._puzzle.solve(case, time_limit=self._seconds)
        except InputError as error:
            raise self._reader.locate(error) from None
        except Unproven as unproven:
            self._progress.complain(str(self._reader.locate(InputError(str(unproven)))))
            self.all_proven = False
            return unproven
        return result
