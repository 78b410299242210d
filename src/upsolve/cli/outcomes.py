"""A file's cases, solved one at a time: what ``solve`` and ``explain`` share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from upsolve.cli import exits, streams
from upsolve.cli.progress import Progress
from upsolve.core.errors import InputError, Unproven, UpsolveError
from upsolve.core.puzzle import DEFAULT_METHOD, Outcome, Puzzle
from upsolve.core.reader import Reader
from upsolve.core.wording import plural

_Solved = TypeVar("_Solved")


class Outcomes:
    """Reads and solves on demand, and reports what is unproven."""

    def __init__(self, puzzle: Puzzle[Any, Any], reader: Reader, progress: Progress) -> None:
        self._puzzle = puzzle
        self.reader = reader
        self.progress = progress
        self.all_proven = True

    def solve(
        self,
        seconds: float,
        method: str = DEFAULT_METHOD,
        only: int | None = None,
        skim: bool = False,
    ) -> Iterator[Outcome]:
        """Each case's outcome, or ``only`` one's. Either way, the whole file is read.

        With ``skim``, an outcome can be printed, but may hold too little of its case to be drawn.
        """
        solve = self._puzzle.solver(method, seconds)
        return self.solve_by(solve, only, skim and method == DEFAULT_METHOD)

    def solve_by(
        self, solve: Callable[[Any], _Solved], only: int | None, skim: bool = False
    ) -> Iterator[_Solved | Unproven]:
        puzzle, reader = self._puzzle, self.reader
        read_case = puzzle.skim_case if skim and puzzle.skim_case else puzzle.read_case
        for case in reader.cases(puzzle.header, read_case):
            if only is not None and not 1 <= only <= reader.case_count:
                count = plural(reader.case_count, "case")
                raise UpsolveError(f"there is no case {only}: the input has {count}")
            if only is None or only == reader.case_number:
                try:
                    yield solve(case)
                except Unproven as unproven:
                    self.report(unproven)
                    yield unproven
            del case  # or two large cases would be in memory at once

    def report(self, unproven: Unproven) -> None:
        self.progress.complain(str(self.reader.locate(InputError(str(unproven)))))
        self.all_proven = False


@contextmanager
def outcomes_of(puzzle: Puzzle[Any, Any], file: str) -> Iterator[Outcomes]:
    """Show progress meanwhile, give errors the current case's place, and exit 3 if need be."""

    def status() -> str:
        typing = stream.isatty()
        return "" if typing else f"solving case {reader.case_number} of {reader.case_count}"

    with streams.open_input(file) as (stream, source), Progress(status) as progress:
        reader = Reader(stream, source, lambda warning: progress.complain(f"warning: {warning}"))
        outcomes = Outcomes(puzzle, reader, progress)
        try:
            yield outcomes
        except InputError as error:
            if reader.seems_csv:
                error.cause += _csv_advice(puzzle)
            raise reader.locate(error) from None
    if not outcomes.all_proven:
        sys.exit(exits.UNPROVEN)


def _csv_advice(puzzle: Puzzle[Any, Any]) -> str:
    name = puzzle.name
    return (
        f". This looks like a CSV table, but the command reads the contest's format, as "
        f"`upsolve gen {name}` prints it. For a table, use Python: import csv; "
        f"from upsolve import {name}; rows = csv.reader(open(FILE)); "
        f"{name}.solve({name}.{puzzle.from_csv})"
    )
