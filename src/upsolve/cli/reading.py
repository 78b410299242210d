"""Shows a document: styled in a terminal, as plain Markdown in a pipe, or as a page in a file."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import click

from upsolve.cli.destinations import require_destination
from upsolve.core.files import write_whole

page_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.html",
    help="Write a page with pictures instead.",
)


def write_page(output: Path, page: Callable[[], str]) -> None:
    require_destination(output, (".html", ".htm"), sources=())
    write_whole(output, page())


def show(markdown: str) -> None:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        from upsolve.report.terminal import print_styled

        print_styled(markdown)
    else:
        sys.stdout.write(markdown)
