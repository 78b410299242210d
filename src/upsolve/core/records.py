"""Results as the JSON objects that ``solve --json`` prints."""

import json
from typing import Any

from upsolve.core.errors import Unproven
from upsolve.core.puzzle import JsonNumber, Puzzle, Result


def result_record(puzzle: Puzzle[Any, Any], number: int, result: Result) -> str:
    """One line for a solved case, possible or not."""
    if reason := result.reason:
        why = {"kind": reason.kind, "message": reason.message, **reason.facts()}
        return _line(case=number, answer=None, witness=None, reason=why)
    answer, witness = puzzle.write_json(result)
    return _line(case=number, answer=answer, witness=witness)


def unproven_record(puzzle: Puzzle[Any, Any], number: int, unproven: Unproven) -> str:
    """One line for a case with no proven optimum. The best found is kept out of ``answer``."""
    _, witness = puzzle.write_json(unproven.best)
    return _line(
        case=number,
        answer=None,
        proven=False,
        best=unproven.best.answer,
        lower_bound=unproven.lower_bound,
        witness=witness,
    )


def _line(**fields: object) -> str:
    members = (
        f'"{key}": {value if isinstance(value, JsonNumber) else json.dumps(value)}'
        for key, value in fields.items()
    )
    return "{" + ", ".join(members) + "}\n"
