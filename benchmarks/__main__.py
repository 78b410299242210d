"""The benchmarks' command line. Each prints Markdown, ready for docs/performance.md."""

import shlex
import tempfile
from pathlib import Path

import click

from benchmarks import (
    compiling,
    formats,
    giants,
    grading,
    judging,
    locating,
    loops,
    measure,
    mutants,
    release,
    scaling,
    speed,
)
from upsolve import PUZZLES

_only = click.option("--only", default="", metavar="TEXT", help="Run the rows that contain this.")
_repeats = click.option("--repeats", type=click.IntRange(1), default=5, help="Runs of each side.")
_commit = click.option("--commit", default="82bc4d3", help="The commit to compare with.")


@click.group()
@click.pass_context
def main(context: click.Context) -> None:
    """Measure upsolve as whole processes. Inputs are seeded, and answers are compared."""
    context.obj = Path(context.with_resource(tempfile.TemporaryDirectory(prefix="upsolve-bench-")))
    measure.prepare()


@main.command("speed")
@_only
@_repeats
@click.option(
    "--peer",
    "peers",
    type=(click.Choice(PUZZLES), str),
    multiple=True,
    metavar="PUZZLE COMMAND",
    help="Race this command, which reads standard input, in place of the C++ baseline.",
)
@click.pass_obj
def _speed(folder: Path, only: str, repeats: int, peers: list[tuple[str, str]]) -> None:
    """CPU time and peak memory, against C++."""
    speed.report(folder, only, repeats, {name: shlex.split(command) for name, command in peers})


@main.command("giants")
@_only
@click.option("--seeds", type=click.IntRange(1), default=10, help="Factories in each row.")
@click.pass_obj
def _giants(folder: Path, only: str, seeds: int) -> None:
    """How many factories with a giant component are proven in time."""
    giants.report(folder, only, seeds)


@main.command("release")
@_only
@_repeats
@_commit
@click.pass_obj
def _release(folder: Path, only: str, repeats: int, commit: str) -> None:
    """CPU time and peak memory, against an earlier release."""
    release.report(folder, only, repeats, commit)


@main.command("scaling")
@_only
@_repeats
@click.option("--plot", type=click.Path(path_type=Path), help="Write time against size as SVG.")
@click.pass_obj
def _scaling(folder: Path, only: str, repeats: int, plot: Path | None) -> None:
    """What ten times the size costs."""
    scaling.report(folder, only, repeats, plot)


@main.command("judging")
@_only
def _judging(only: str) -> None:
    """The time from command to shrunk case, and the judge's own cost for each run."""
    judging.report(only)


@main.command("grading")
@_only
@click.pass_obj
def _grading(folder: Path, only: str) -> None:
    """Grading a class of 30, against 30 separate runs of the judge."""
    grading.report(folder, only)


@main.command("compiling")
@_repeats
@click.pass_obj
def _compiling(folder: Path, repeats: int) -> None:
    """Judging a C++ program, against compiling it with plain g++."""
    compiling.report(folder, repeats)


@main.command("loops")
@_only
@_repeats
@click.pass_obj
def _loops(folder: Path, only: str, repeats: int) -> None:
    """Stress tests, many small tests and long conversations, against the usual ways to run them."""
    loops.report(folder, only, repeats)


@main.command("splitting")
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@_only
def _splitting(data: Path, only: str) -> None:
    """The share of the problems under DATA whose files are split into cases."""
    formats.splitting(data, only)


@main.command("shrinking")
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@_only
def _shrinking(data: Path, only: str) -> None:
    """The counterexample for each wrong answer of the packages under DATA."""
    formats.shrinking(data, only)


@main.command("formats")
@click.pass_obj
def _formats(folder: Path) -> None:
    """A stress test with no generator, and shrinking a test of 5 MB."""
    formats.stress_rate(folder)
    formats.large_test(folder)


@main.command("locating")
@_only
def _locating(only: str) -> None:
    """How often --locate names the line of a fault that was planted in a program."""
    locating.report(only)


@main.command("mutants")
@_only
@click.pass_obj
def _mutants(folder: Path, only: str) -> None:
    """The share of mechanically broken solutions that the built-in sets catch."""
    mutants.report(folder, only)


if __name__ == "__main__":
    main()
