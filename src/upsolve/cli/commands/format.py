"""``upsolve format``."""

import os
from pathlib import Path
from typing import Any

import click

from upsolve.cli import session, streams
from upsolve.core.errors import InputError
from upsolve.core.files import write_whole
from upsolve.core.wording import printable
from upsolve.formats.describing import describe
from upsolve.formats.grammar import Source
from upsolve.formats.learning import seen_in


@click.command("format")
@click.argument("name", metavar="[PROBLEM]", default=".")
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write it here."
)
@session.flags_of("format")
def command(name: str, output: Path | None, **choices: Any) -> None:
    """Print the input's format and limits, with where each was learnt.

    Saved in the problem's folder as format.txt and corrected, it overrides all other sources.

    \b
    Example:
      upsolve format -o format.txt
    """
    if output and os.path.lexists(output):
        raise InputError(f"{printable(str(output))} exists, and may hold your corrections")
    if puzzle := session.puzzle_named(name, {}):
        raise InputError(f"{puzzle} has a fixed format: see `upsolve statement {puzzle}`")
    with session.open_folder(name, choices) as problem:
        grammar, has_validator = problem.knowledge.grammar(), bool(problem.jury.validators)
    if grammar is None:
        raise InputError(
            f"no format could be learnt from the tests or statement in {printable(name)}"
        )
    text = describe(grammar)
    if any(map(seen_in, grammar.rules)):
        text += "# A limit that was only seen is likely too tight. In format.txt it is final.\n"
    if any(rule.source is Source.ASSUMED for rule in grammar.rules):
        text += "# An assumed rule may be chance. Delete it from format.txt unless it is true.\n"
    if has_validator:
        text += "# The validator has the last word on every new input.\n"
    if output:
        write_whole(output, text)
        streams.complain(f"wrote {printable(str(output))}")
    else:
        click.echo(text, nl=False)
