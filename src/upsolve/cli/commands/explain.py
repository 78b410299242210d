"""``upsolve explain``."""

import sys
from pathlib import Path

import click

from upsolve.cli import options
from upsolve.cli.destinations import require_destination
from upsolve.cli.outcomes import outcomes_of
from upsolve.core.errors import Unproven
from upsolve.core.files import write_whole
from upsolve.core.puzzle import load_puzzle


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
@click.option("--method", metavar="M", help="Show the steps of this method from `upsolve list`.")
@options.time_limit_option
def command(
    name: str,
    file: str,
    case: int | None,
    output: Path | None,
    method: str | None,
    time_limit: float,
) -> None:
    """Show why each answer is right, in words and pictures.

    With --method, it first shows what that method does, step by step.

    Large cases are cropped or summarised, with a note. A case whose optimum is not proven in time
    is shown with its bounds, and the exit status is 3.

    \b
    Examples:
      echo "2 1 1 2" | upsolve explain showdown
      echo "2 1 1 2" | upsolve explain showdown --method backward
      upsolve gen gardener | upsolve explain gardener --case 2 -o maze.svg
    """
    # `upsolve --help` loads this module, and draws nothing.
    from upsolve.canvas.explainer import Walkthrough, steps
    from upsolve.report import cases

    puzzle = load_puzzle(name)
    if method is not None:
        puzzle.method(method)  # A wrong name is refused before any input is awaited.
    if output:
        sources = ["/dev/stdin" if file == "-" else file]
        require_destination(output, (".svg", ".html", ".htm"), sources)
    picture = output is not None and output.suffix.lower() == ".svg"
    only = 1 if picture and case is None else case
    first = only - 1 if only else 0

    def walk(given: object) -> Walkthrough:
        walkthrough = steps(given, str(method), time_limit)
        if isinstance(walkthrough.outcome, Unproven):
            outcomes.report(walkthrough.outcome)
        return walkthrough

    with outcomes_of(puzzle, file) as outcomes:
        solved = outcomes.solve_by(walk, only) if method else outcomes.solve(time_limit, only=only)
        reader = outcomes.reader
        if output is None:
            for heading, rest in cases.transcript(solved, first):
                bold = options.styled(heading, bold=True) if sys.stdout.isatty() else heading
                outcomes.progress.write([f"{bold}{rest}\n".encode()])
        elif picture:
            (outcome,) = solved
            write_whole(output, cases.svg(outcome))
            if case is None and reader.case_count > 1:
                note = f"drew case 1 of {reader.case_count}; choose another with --case"
                outcomes.progress.complain(note)
        else:
            write_whole(output, cases.html(solved, source=reader.source or "", first=first))
