"""``upsolve check``."""

import json
import sys
from contextlib import ExitStack

import click

from upsolve import judging
from upsolve.cli import exits, options, streams
from upsolve.cli.progress import Progress


@click.command("check", epilog=options.PUZZLE_NAMES)
@options.puzzle_argument
@click.argument("input", type=options.FILE)
@click.argument("output", type=options.FILE)
@click.argument("answer", type=options.FILE, required=False)
@options.json_flag
def command(name: str, input: str, output: str, answer: str | None, as_json: bool) -> None:
    """Say whether OUTPUT answers INPUT, and if not, why.

    Every valid answer is accepted, so no answer file is needed. If ANSWER is given, as
    online-judge-tools does for its --judge-command, it is checked too, and a wrong one is bad
    input (exit status 2). One of the files may be - for standard input.

    \b
    Example:
      upsolve gen gardener > test.in
      upsolve solve gardener test.in | upsolve check gardener test.in -
    """
    paths = [path for path in (input, output, answer) if path is not None]
    if paths.count("-") > 1:
        raise click.UsageError("only one file can be standard input")
    with ExitStack() as stack, Progress(lambda: "checking"):
        files = [stack.enter_context(streams.open_input(path))[0] for path in paths]
        checked = judging.check(name, *files)
    verdict = judging.Verdict.AC if checked else judging.Verdict.WA
    if as_json:
        faults = [{"case": case + 1, "reason": reason} for case, reason in checked.faults]
        click.echo(json.dumps({"verdict": verdict, "cases": checked.cases, "faults": faults}))
    else:
        click.echo(f"{options.green_or_red(verdict, bool(checked))}: {checked}")
    if not checked:
        sys.exit(exits.REJECTED)
