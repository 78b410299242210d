"""``upsolve list``."""

from collections.abc import Iterator
from typing import Any

import click

from upsolve.cli import options
from upsolve.core.contest import Contest, load_contest
from upsolve.core.registry import PUZZLES


@click.command("list", epilog=options.PUZZLE_NAMES)
@click.argument("name", metavar="[PUZZLE]", type=options.PUZZLE, required=False)
@click.option(
    "--spoilers",
    is_flag=True,
    help="Add each method's idea and limit, and every family with its aim.",
)
def command(name: str | None, spoilers: bool) -> None:
    """Show the puzzles, with their methods, test families and limits.

    It gives nothing away unless you ask, so families whose names hint at the solution are left out.

    \b
    Example:
      upsolve list gardener
    """
    names = [name] if name else PUZZLES
    click.echo("\n\n".join("\n".join(_describe(load_contest(name), spoilers)) for name in names))
    if not spoilers:
        click.echo(f"\nTo read a puzzle: upsolve statement {name or 'PUZZLE'}")
        click.echo("--spoilers adds the other families, and says what each method and family does.")


def _describe(contest: Contest[Any], spoilers: bool) -> Iterator[str]:
    puzzle = contest.puzzle
    yield f"{options.styled(puzzle.name, bold=True)}: {puzzle.title} ({puzzle.source})"
    yield f"  largest case: {puzzle.limit}"
    methods = {m.name: f"{m.idea} ({m.limit})" if m.limit else m.idea for m in puzzle.methods}
    families = {family.name: family.aim for family in contest.families}
    if not spoilers:
        methods = dict.fromkeys(methods, "")
        families = {name: "" for name in families if name not in contest.spoiling_families}
    else:
        families |= {f.name: f"{f.aim} Used only by name." for f in contest.extra_families}
    sections = {
        "methods": methods,
        f"sets, where a case's size is {contest.size_means}": {
            s.name: f"T <= {s.cases}, size <= {s.size}, {s.seconds:g} s, {s.points} points"
            for s in contest.sets
        },
        "families": families,
    }
    for title, rows in sections.items():
        yield f"  {title}:"
        width = max(map(len, rows))
        yield from (f"    {name:{width}}  {text}".rstrip() for name, text in rows.items())
