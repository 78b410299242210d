"""The work of ``upsolve solve``. It does not import click, so a plain call can skip that."""

from collections.abc import Iterable
from typing import Any

from upsolve.cli.outcomes import outcomes_of
from upsolve.core.errors import Unproven
from upsolve.core.puzzle import DEFAULT_METHOD, DEFAULT_TIME_LIMIT, Outcome, Puzzle, load_puzzle


def print_answers(
    name: str,
    file: str,
    method: str = DEFAULT_METHOD,
    as_json: bool = False,
    time_limit: float = DEFAULT_TIME_LIMIT,
) -> None:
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
    from upsolve.core import records  # importing json would cost every plain run a few milliseconds

    if isinstance(outcome, Unproven):
        return [records.unproven_record(puzzle, number, outcome).encode()]
    return [records.result_record(puzzle, number, outcome).encode()]
