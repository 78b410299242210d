"""``upsolve validate``."""

import sys
from typing import Any

import click

from upsolve import judging
from upsolve.cli import exits, options, session, streams
from upsolve.core.errors import InputError
from upsolve.core.registry import PUZZLES
from upsolve.core.wording import printable


@click.command("validate", epilog=options.PROBLEM_NAMES)
@click.argument("name", metavar="PROBLEM")
@options.file_argument
@options.set_option("large", "The set whose limits apply")
@session.flags_of("validate")
def command(name: str, file: str, set_name: str, **choices: Any) -> None:
    """Hold FILE to the problem's format and limits.

    For a puzzle it is strict: single spaces, LF after every line, and nothing else. For any other
    problem it asks the validator, or else goes by what `upsolve format` prints.

    \b
    Example:
      upsolve gen factory | upsolve validate factory --set small
    """
    if name in PUZZLES:
        with streams.open_input(file) as (stream, source):
            violation = judging.validate(name, stream, set=set_name)
        cause, outcome = violation and str(violation), f"fits the {set_name} set"
    else:
        given = {key: value for key, value in choices.items() if value is not None}
        with (
            judging.Session(name, judging.Options.of(**given)) as opened,
            streams.open_input(file) as (stream, source),
        ):
            cause, outcome = _examine(opened, stream.read(), set_name)
    if cause:
        click.echo(f"{options.green_or_red('invalid', False)}: {printable(source)}, {cause}")
        sys.exit(exits.REJECTED)
    click.echo(f"{options.green_or_red('valid', True)}: {printable(source)} {outcome}")


def _examine(opened: judging.Session, data: bytes, set_name: str) -> tuple[str | None, str]:
    """Why the input is illegal, or else what it has passed. A rule that was only seen is no bar."""
    from upsolve.problems.folders.layouts import as_unix_text  # A puzzle does without these.
    from upsolve.problems.folders.problem import FolderProblem

    problem = opened.problem
    assert isinstance(problem, FolderProblem)
    problem.prepare()
    has_validator, data = bool(problem.jury.validators), as_unix_text(data)
    for note in opened.notes:
        streams.complain(printable(note))
    if has_validator:
        rules = problem.source(set_name).rules
        return problem.jury.objection(data, "it", rules), "passes the validator"
    if problem.knowledge.grammar() is None:
        raise InputError(
            f"{printable(problem.name)} has no validator, and no format could be learnt"
        )
    try:
        basis, assumptions = problem.knowledge.validate(data)
    except InputError as error:
        return str(error), ""
    doubts = "".join(f"\n  - {printable(each)}" for each in assumptions)
    return None, f"keeps to what is known from the {basis}{doubts}"
