"""The work of ``upsolve solve``. It does not import click, so a plain call can skip that."""

from collections.abc import Callable, Iterable
from typing import Any

from upsolve.cli.outcomes import outcomes_of
from upsolve.core.errors import Unproven
from upsolve.core.puzzle import DEFAULT_METHOD, DEFAULT_TIME_LIMIT, Puzzle, load_puzzle

_Format = Callable[[int, Any], Iterable[bytes]]  # takes a case's number and its outcome


def print_answers(
    name: str,
    file: str,
    method: str = DEFAULT_METHOD,
    as_json: bool = False,
    time_limit: float = DEFAULT_TIME_LIMIT,
) -> None:
    puzzle = load_puzzle(name)
    puzzle.method(method)  # a mistyped method must not wait for standard input
    solved, unproven = _json_formats(puzzle) if as_json else (puzzle.write_result, _unproven_text)
    with outcomes_of(puzzle, file) as outcomes:
        reader, write = outcomes.reader, outcomes.progress.write
        for outcome in outcomes.solve(time_limit, method, skim=True):
            spell: _Format = unproven if type(outcome) is Unproven else solved
            write(spell(reader.case_number, outcome))
            del outcome  # it holds its case, and the next may be as large


def _unproven_text(number: int, outcome: Unproven) -> Iterable[bytes]:
    return [b"Case #%d: UNPROVEN\n" % number]


def _json_formats(puzzle: Puzzle[Any, Any]) -> tuple[_Format, _Format]:
    from upsolve.core import records  # importing json would cost every plain run a few milliseconds

    return (
        lambda number, result: [records.result_record(puzzle, number, result).encode()],
        lambda number, unproven: [records.unproven_record(puzzle, number, unproven).encode()],
    )
