"""``upsolve gen``."""

import click

from upsolve.cli import options
from upsolve.cli.progress import Progress
from upsolve.problems.builtin.generation import generate_pieces


@click.command("gen", epilog=options.PUZZLE_NAMES)
@options.puzzle_argument
@click.option("--seed", type=int, default=0, metavar="S", help="Picks the file (default 0).")
@options.set_option("small", "The set whose limits apply")
@click.option(
    "--cases", type=int, metavar="T", help="How many (default: the set's limit, or 1 with --size)."
)
@click.option("--size", type=int, metavar="N", help="Of every case; it may pass the set's limit.")
@click.option("--family", metavar="F", help="One from `upsolve list --spoilers` (default: all).")
def command(
    name: str, seed: int, set_name: str, cases: int | None, size: int | None, family: str | None
) -> None:
    """Print an input file, always the same for the same options.

    \b
    Example:
      upsolve gen gardener --family long-paths --size 1000 | upsolve solve gardener
    """
    with Progress(lambda: "generating") as progress:
        for piece in generate_pieces(name, seed, set_name, cases, size, family):
            progress.write([piece.encode()])
