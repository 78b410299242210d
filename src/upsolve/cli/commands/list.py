"""``upsolve list``."""

from collections.abc import Iterator
from typing import Any

import click

from upsolve.cli import options
from upsolve.core.contest import Contest, load_contest
from upsolve.core.registry import PUZZLES


@click.command("list", epilog=options.PUZZLE_NAMES)
@click.argument("name", metavar="[PUZZLE]", type=click.Choice(PUZZLES), required=False)
def command(name: str | None) -> None:
    """Show the puzzles, with their methods, test families and limits.

    \b
    Example:
      upsolve list gardener
    """
    names = [name] if name else PUZZLES
    click.echo("\n\n".join("\n".join(_describe(load_contest(name))) for name in names))


def _describe(contest: Contest[Any]) -> Iterator[str]:
    puzzle = contest.puzzle
    yield f"{options.styled(puzzle.name, bold=True)}: {puzzle.title} ({puzzle.source})"
    yield f"  largest case: {puzzle.limit}"
    sections = {
        "methods": {m.name: m.idea + f" ({m.limit})" * bool(m.limit) for m in puzzle.methods},
        f"sets, where a case's size is {contest.size_means}": {
            s.name: f"T <= {s.cases}, size <= {s.size}, {s.seconds:g} s, {s.points} points"
            for s in contest.sets
        },
        "families": {family.name: family.aim for family in contest.families},
    }
    for title, rows in sections.items():
        yield f"  {title}:"
        width = max(map(len, rows))
        yield from (f"    {name:{width}}  {text}" for name, text in rows.items())
