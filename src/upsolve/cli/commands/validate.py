"""``upsolve validate``."""

import sys
from typing import TYPE_CHECKING, Any

import click

from upsolve import judging
from upsolve.cli import exits, options, session, streams
from upsolve.core.errors import InputError
from upsolve.core.wording import printable

if TYPE_CHECKING:
    from upsolve.problems.folders.problem import FolderProblem


@click.command("validate", epilog=options.PROBLEM_NAMES)
@click.argument("name", metavar="PROBLEM")
@options.file_argument
@options.set_option("large", "large")
@session.flags_of("validate")
def command(name: str, file: str, set_name: str, **choices: Any) -> None:
    """Hold FILE to the problem's format and limits.

    For a puzzle it is strict: single spaces, LF after every line, and nothing else. For any other
    problem it asks the validator, or else goes by what `upsolve format` prints.

    \b
    Example:
      upsolve gen factory | upsolve validate factory --set small
    """
    if puzzle := session.puzzle_named(name, choices):
        with streams.open_input(file) as (stream, source):
            violation = judging.validate(puzzle, stream, set=set_name)
        cause, outcome = violation and str(violation), f"fits the {set_name} set"
    else:
        with (
            session.open_folder(name, choices) as problem,
            streams.open_input(file) as (stream, source),
        ):
            finding = _examine(problem, stream.read(), set_name)
        if finding is None:
            raise InputError(
                f"{printable(problem.name)} has no validator, and no format could be learnt"
            )
        cause, outcome = finding
    if cause:
        click.echo(f"{options.green_or_red('invalid', False)}: {printable(source)}, {cause}")
        sys.exit(exits.REJECTED)
    click.echo(f"{options.green_or_red('valid', True)}: {printable(source)} {outcome}")


def _examine(problem: "FolderProblem", data: bytes, set_name: str) -> tuple[str | None, str] | None:
    """Why the input is illegal, or else what it has passed. None if there is nothing to go by.

    A rule that was only seen is no bar.
    """
    from upsolve.problems.folders.layouts import as_unix_text  # A puzzle does without it.

    data, rules = as_unix_text(data), problem.source(set_name).rules
    if problem.jury.validators:
        return problem.jury.objection(data, "it", rules), "passes the validator"
    if problem.knowledge.grammar() is None:
        return None
    try:
        basis, assumptions = problem.knowledge.validate(data)
    except InputError as error:
        return str(error), ""
    doubts = "".join(f"\n  - {printable(each)}" for each in assumptions)
    return None, f"keeps to what is known from the {basis}{doubts}"
