"""``upsolve grade``."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from rich.cells import cell_len, set_cell_size

from upsolve import judging
from upsolve.cli import options, session, streams, transcript
from upsolve.cli.destinations import require_destination
from upsolve.cli.progress import Progress
from upsolve.core.files import write_whole
from upsolve.core.notes import Severity
from upsolve.core.text import ENCODING
from upsolve.core.wording import printable


@click.command("grade")
@click.argument("problems", metavar="PROBLEM...", nargs=-1, required=True)
@click.argument("folder", metavar="DIR|ZIP", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write a spreadsheet (.csv), or a page with each failure's shrunk case (.html). "
    "Repeat it for both.",
)
@session.flags_of("grade")
@options.json_flag
def command(outputs: tuple[Path, ...], as_json: bool, **choices: Any) -> None:
    """Judge a whole class, and print its scoreboard.

    The class is a folder or zip as Moodle, Canvas or GitHub Classroom gives it, or has a folder for
    each student, with PROBLEM.EXT or PROBLEM/main.EXT in it.

    A PROBLEM is a puzzle's name, or a folder or zip that holds a problem. Each is graded with its
    own upsolve.toml and tools, and an option applies to all of them.

    The students' programs are confined: each can read its own hand-in and the toolchain, write to
    an empty folder, and reach nothing else.

    \b
    Examples:
      upsolve grade average submissions.zip --tolerance 1e-6 -o scores.csv
      upsolve grade showdown committee class --seed 80417265309 -o scores.html
    """
    for output in outputs:
        require_destination(output, (".csv", ".html", ".htm"), sources=())
    pages = [output for output in outputs if output.suffix.lower() != ".csv"]
    with Progress() as progress:
        board = judging.grade(
            **session.typed(choices),
            shrink=bool(pages),
            progress=lambda step: progress.show(transcript.status(step)),
        )
    if as_json:
        json.dump(board.as_json(), sys.stdout)  # It is written in pieces, since inputs may repeat.
    click.echo("" if as_json else "\n".join(_table(board)))
    for note in board.remarks():
        label = "warning" if note.severity == Severity.WARNING else "note"
        streams.complain(f"{label}: {printable(note)}")
    for output in outputs:
        beside = None
        if output in pages:
            from upsolve.report import write_scoreboard  # Pages load only when they are asked for.

            beside = write_scoreboard(board, output)
        else:  # Without the byte-order mark, Excel garbles accents.
            write_whole(output, board.as_csv().encode(ENCODING))
        files = f", and its large files in {beside}" if beside else ""
        streams.complain(printable(f"wrote {output}{files}"))


def _table(board: judging.Scoreboard) -> Iterator[str]:
    total = sum(board.problems.values()) if all(board.problems.values()) else 0
    columns = [*board.problems.items(), ("total", total)]
    lines = [["student", *(printable(f"{n} ({most:g})" if most else n) for n, most in columns)]]
    for row in board.rows:
        cells = (f"{c.verdict:3} {c.points:g}" for c in row.cells.values())
        lines.append([printable(row.student), *cells, f"{row.total:g}"])
    # A Chinese or Japanese character is two columns wide.
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        yield "  ".join(map(set_cell_size, line, widths)).rstrip()
